"""Give a submission's files, and the course's, names that are safe to write to disk."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from voirdire.core.assignment import Assignment, IoTest, SingleTest
from voirdire.core.program import COPY_NUMBER, File, Program
from voirdire.files.text import decode
from voirdire.languages import LANGUAGES

SOURCE_FOLDER = "source"
"""In a build's directory."""

_UNSAFE = re.compile(r'[\x00-\x1f"\ud800-\udfff]')
_LONGEST_PART = 60  # Characters; at four bytes each, still a legal file name.
_DEEPEST = 12


@dataclass(frozen=True, slots=True)
class Placed:
    path: PurePosixPath
    """Relative, and unique in its layout."""
    name: str
    """As it was handed in."""
    text: str
    is_source: bool
    is_starter: bool
    is_header: bool = False


type Layout = Sequence[Placed]


def lay_out(program: Program, assignment: Assignment) -> list[Placed]:
    """The student's files, then the starter files that they do not replace."""
    language = LANGUAGES[program.language]
    suffixes = language.suffixes + language.also_compiles
    texts = [file.text for file in (*program.files, *assignment.starter)]
    placed: list[Placed] = []

    def place(file: File, path: PurePosixPath, *, is_starter: bool) -> None:
        while any(_clash(path, other.path) for other in placed):
            path = PurePosixPath(f"{len(placed)}_{path}")
        is_source, is_header = path.suffix.lower() in suffixes, path.suffix in language.headers
        text = file.text.lstrip("\ufeff")
        placed.append(Placed(path, file.name, text, is_source, is_starter, is_header))

    paths = [_without_lms_suffix(safe_path(file.name), texts) for file in program.files]
    if len(paths) == 1 and paths[0].suffix.lower() not in (*suffixes, *language.headers):
        paths = [paths[0].with_suffix(suffixes[0])]
    for file, path in zip(program.files, paths, strict=True):
        place(file, path, is_starter=False)
    included = (
        File(file.name, decode(file.content))
        for file in assignment.data
        if any(language.toolchain.includes(text, file.name) for text in texts)
    )
    for file in (*assignment.starter, *included):
        if safe_path(file.name) not in paths:
            place(file, safe_path(file.name), is_starter=True)
    return placed


def entry_point(candidates: Layout) -> Placed:
    """Of the files that could start the program: the student's own, then `main`, then the first."""
    return min(candidates, key=lambda file: (file.is_starter, file.path.stem.lower() != "main"))


def write_files(files: Iterable[Placed], directory: Path) -> None:
    for file in files:
        write(directory / file.path, encode(file.text))


def write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def encode(text: str) -> bytes:
    return text.encode(errors="replace")


def standard_input(test: SingleTest) -> bytes:
    return encode(test.stdin) if isinstance(test, IoTest) else b""


def safe_path(name: str) -> PurePosixPath:
    parts = [part[-_LONGEST_PART:] for part in re.split(r"[/\\]", _UNSAFE.sub("_", name))]
    return PurePosixPath(*[part for part in parts if part.strip(".")][-_DEEPEST:] or ["unnamed"])


def _without_lms_suffix(path: PurePosixPath, texts: list[str]) -> PurePosixPath:
    """`list-1.h` was `list.h` until it was uploaded twice, unless the code asks for that name."""
    if any(f'{path.name}"' in text for text in texts):
        return path
    return path.with_name(COPY_NUMBER.sub("", path.name))


def _clash(a: PurePosixPath, b: PurePosixPath) -> bool:
    return a.is_relative_to(b) or b.is_relative_to(a)
