"""Put data files where a program will look for them. No build ever sees a student's."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from voirdire.core.assignment import Assignment
from voirdire.core.program import COPY_NUMBER, DataFile
from voirdire.sandbox import Limits
from voirdire.sandbox.job import MB
from voirdire.testing.layout import SOURCE_FOLDER, Layout, safe_path

_PLAIN = re.compile(
    r"\.(?:txt|text|csv|tsv|json|jsonl|dat|data|in|log|sql|db|sqlite3?|bin|npy|fa|fasta"
    r"|png|jpe?g|gif|bmp|p[bgp]m|wav)$"
)
_READ_UNASKED = re.compile(
    r"(?:^|/)(?:cmake[^/]*|requirements[^/]*|test[^/]*\.txt|package[^/]*\.json|tsconfig[^/]*"
    r"|meson[^/]*|conanfile[^/]*)$|\.(?:dist|egg)-info/|(?:^|/)meta-inf/"
)
_MOST_FOLDERS = 8


class Datum(NamedTuple):
    path: PurePosixPath
    content: bytes


def data_of(files: Layout, assignment: Assignment) -> list[Datum]:
    """Where two have one path, the earlier is meant."""
    own = [
        Datum(path, content)
        for file in assignment.enclosures.data
        for content in [file.content]
        for path in _spellings(safe_path(file.name), _folders(files))
    ]

    def courses(*, blank: bool) -> Iterator[Datum]:
        chosen = (file for file in assignment.data if file.is_blank == blank)
        return (Datum(safe_path(file.name), file.content) for file in chosen)

    return [*courses(blank=False), *own, *courses(blank=True)]


def is_inert(file: DataFile) -> bool:
    """Whether no build tool or test runner would take it for its settings."""
    name = file.name.lower()
    return bool(_PLAIN.search(name)) and not _READ_UNASKED.search(name)


def write_data(data: Iterable[Datum], directory: Path) -> None:
    """Nothing that is there is replaced."""
    for path, content in data:
        with suppress(FileExistsError, NotADirectoryError):
            (directory / path).parent.mkdir(parents=True, exist_ok=True)
            with (directory / path).open("xb") as file:
                file.write(content)


def write_beside_source(data: Sequence[Datum], files: Layout, built_in: Path) -> None:
    """For a program that looks beside its own file, or on its classpath."""
    for folder in _folders(files) if data else ():
        write_data(data, built_in / SOURCE_FOLDER / folder)


def with_room_for(data: Sequence[Datum], limits: Limits) -> Limits:
    size = sum(len(each.content) for each in data)
    entries = sum(len(each.path.parts) for each in data)
    return replace(limits, disk_mb=limits.disk_mb - -size // MB, files=limits.files + entries)


def _folders(files: Layout) -> list[PurePosixPath]:
    own = sorted({file.path.parent for file in files if not file.is_starter})
    return list(dict.fromkeys([PurePosixPath(), *own[:_MOST_FOLDERS]]))


def _spellings(path: PurePosixPath, folders: Sequence[PurePosixPath]) -> list[PurePosixPath]:
    """As seen from each folder of source, or from above it, and without what an LMS adds."""
    above = [each for each in path.parents if any(f.is_relative_to(each) for f in folders)]
    seen = [path.relative_to(each) for each in reversed(above)]
    return list(dict.fromkeys([*seen, *(p.with_name(COPY_NUMBER.sub("", p.name)) for p in seen)]))
