"""One student's source files, out of their folders, zips and notebooks."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from zipfile import ZipFile, ZipInfo

from voirdire.classroom.archives import MOST_FILES, is_zip, opened, path_of, refuse_links
from voirdire.classroom.notebooks import notebook_code
from voirdire.classroom.programs import NO_SOURCE, NoProgram, check_size, is_junk, is_source, walk
from voirdire.core.errors import InputError
from voirdire.core.program import File
from voirdire.files.text import decode

MOST_BYTES_EACH = 200_000_000
"""For all of a student's zips and notebooks together. Nobody can use up another's share."""
DEEPEST_ZIP = 3

_BUILD_FOLDERS = ("build", "dist", "target", "out", "obj", "cmake-build-debug")
_MOST_NAMED = 3


@dataclass(frozen=True, slots=True)
class _Item:
    path: PurePosixPath
    size: int
    read: Callable[[], bytes]


class NoSource(NoProgram):
    """There are no source files at all."""


def gather(parts: Mapping[str, Path], encoding: str) -> list[File]:
    """`parts` are files and folders, by the student's names for them. Earlier zips prevail."""
    gatherer = _Gatherer(encoding)
    try:
        files = gatherer.sources(_on_disk(parts), depth=0)
    except InputError as error:
        raise NoProgram(error.message.rstrip(".")) from error
    except OSError as error:
        raise NoProgram(f"it cannot be read: {error.strerror or error}") from error
    if files:
        return files
    if not (others := list(dict.fromkeys(gatherer.others))):
        raise NoSource("it is empty")
    more = f" and {len(others) - _MOST_NAMED} more" if len(others) > _MOST_NAMED else ""
    raise NoSource(f"{NO_SOURCE}, only {', '.join(others[:_MOST_NAMED])}{more}")


@dataclass
class _Gatherer:
    encoding: str
    others: list[str] = field(default_factory=list)
    _source_bytes: int = 0
    _bytes: int = 0
    _files: int = 0

    def sources(self, found: Iterable[_Item], depth: int) -> list[File]:
        items = _without_build_products(list(found))
        self.others += [item.path.parts[0] for item in items if not is_zip(item.path)]
        plain = [item for item in items if is_source(item.path.name)]
        self._source_bytes += sum(item.size for item in plain)
        check_size(self._source_bytes)
        files = [File(str(item.path), decode(item.read(), self.encoding)) for item in plain]
        for item in sorted(items, key=lambda item: is_zip(item.path)):
            if is_zip(item.path):
                inside = self._unzip(item, depth + 1)
            elif _is_notebook(item.path):
                inside = [self._notebook(item)]
            else:
                continue
            # A backup, or a notebook beside its export, must not double the program.
            held = {PurePosixPath(file.name).name for file in files}
            files += [file for file in inside if PurePosixPath(file.name).name not in held]
        return sorted(files, key=lambda file: PurePosixPath(file.name))

    def _notebook(self, item: _Item) -> File:
        self._spend(item, item.size, 1)
        code = notebook_code(item.path.name, decode(item.read(), self.encoding))
        return File(str(item.path.with_suffix(".py")), code)

    def _unzip(self, item: _Item, depth: int) -> list[File]:
        if depth > DEEPEST_ZIP:
            raise NoProgram(f"its zips are nested more than {DEEPEST_ZIP} deep")
        self._spend(item, item.size, 1)
        with opened(io.BytesIO(item.read()), item.path.name) as archive:
            members = [each for each in archive.infolist() if _is_wanted(each)]
            refuse_links(item.path.name, members)
            self._spend(item, sum(each.file_size for each in members), len(members))
            paths = _without_wrapper([path_of(each) for each in members])
            inside = (
                _Item(item.path.parent / path, each.file_size, partial(_read, archive, each))
                for path, each in zip(paths, members, strict=True)
            )
            return self.sources(inside, depth)

    def _spend(self, item: _Item, size: int, files: int) -> None:
        self._bytes += size
        self._files += files
        if self._bytes > MOST_BYTES_EACH or self._files > MOST_FILES:
            raise NoProgram(
                f"{item.path.name} expands past the limit of "
                f"{MOST_BYTES_EACH:,} bytes or {MOST_FILES:,} files"
            )


def _on_disk(parts: Mapping[str, Path]) -> Iterator[_Item]:
    for name, path in parts.items():
        if path.is_symlink():
            raise NoProgram("it is a link, and links are not followed")
        for file in walk(path):
            own = PurePosixPath(name, *file.parts[len(path.parts) :])
            yield _Item(own, file.stat().st_size, file.read_bytes)


def _read(archive: ZipFile, member: ZipInfo) -> bytes:
    with archive.open(member) as packed:
        return packed.read(member.file_size)  # Without a size, it inflates all before it checks.


def _is_wanted(member: ZipInfo) -> bool:
    parts = path_of(member).parts
    return bool(parts) and not member.is_dir() and not any(map(is_junk, parts))


def _is_notebook(path: PurePosixPath) -> bool:
    return path.suffix.lower() == ".ipynb"


def _without_wrapper(paths: list[PurePosixPath]) -> list[PurePosixPath]:
    """A zipped folder is its contents, unless it is a Python package."""
    insides = [path.parts[1:] for path in paths]
    if len({path.parts[0] for path in paths}) > 1 or {(), ("__init__.py",)} & set(insides):
        return paths
    return [PurePosixPath(*inside) for inside in insides]


def _without_build_products(items: list[_Item]) -> list[_Item]:
    own = [item for item in items if set(item.path.parts[:-1]).isdisjoint(_BUILD_FOLDERS)]
    has_code = any(is_source(item.path.name) or _is_notebook(item.path) for item in own)
    return own if has_code else items
