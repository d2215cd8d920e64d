"""One student's source and data, out of their folders, zips and notebooks."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from zipfile import ZipFile, ZipInfo

from voirdire.classroom import data_files
from voirdire.classroom.archives import MOST_FILES, is_zip, opened, path_of, refuse_links
from voirdire.classroom.programs import (
    NoProgram,
    check_size,
    is_junk,
    is_source,
    no_source,
    readable_name,
    walk,
)
from voirdire.core.errors import InputError
from voirdire.core.program import NO_ENCLOSURES, DataFile, Enclosures, File
from voirdire.files.text import decode
from voirdire.languages import Language, notebook_language, signs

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


@dataclass(frozen=True, slots=True)
class Gathered:
    sources: tuple[File, ...] = ()
    enclosures: Enclosures = NO_ENCLOSURES
    unread: tuple[str, ...] = ()
    """The names of files that are neither source nor data, or are past the limits on data."""
    left_out: tuple[str, ...] = ()
    """What was passed over and may matter: another version of a file, or a broken cell."""

    @property
    def why_no_source(self) -> str:
        names = (*(file.name for file in self.enclosures.data), *self.unread)
        if not (tops := sorted({name.partition("/")[0] for name in names})):
            return "it is empty"
        more = f" and {len(tops) - _MOST_NAMED} more" if len(tops) > _MOST_NAMED else ""
        return f"{no_source()}, only {', '.join(tops[:_MOST_NAMED])}{more}"


def gather(parts: Mapping[str, Path], encoding: str, *, is_the_courses: bool = False) -> Gathered:
    """`parts` are files and folders, by the student's names for them. Earlier zips prevail."""
    try:
        with ExitStack() as archives:
            gatherer = _Gatherer(encoding, archives)
            files = gatherer.sources(_on_disk(parts), depth=0)
            data, unread = _data(gatherer.others, files, is_the_courses=is_the_courses)
    except InputError as error:
        raise NoProgram(error.message.rstrip(".")) from error
    except OSError as error:
        raise NoProgram(f"it cannot be read: {error.strerror or error}") from error
    is_notebook = not gatherer.notebooks.isdisjoint(files)
    return Gathered(tuple(files), Enclosures(data, is_notebook), unread, tuple(gatherer.left_out))


def _data(
    items: Iterable[_Item], sources: Iterable[File], *, is_the_courses: bool
) -> tuple[tuple[DataFile, ...], tuple[str, ...]]:
    """And the names of the rest."""
    code = "\n".join(file.text for file in sources)
    room = data_files.MOST_OF_THE_COURSES if is_the_courses else data_files.MOST_OF_A_STUDENTS
    data: dict[str, DataFile] = {}
    unread = []
    for item in sorted(items, key=lambda item: item.path.name not in code):
        name = str(item.path)
        is_wanted = data_files.is_data(name, item.size, code, is_the_courses=is_the_courses)
        fits = item.size <= room and len(data) < data_files.MOST_DATA_FILES
        if is_wanted and is_the_courses and not fits:
            raise NoProgram(
                f"with {name}, its data is past the limit of {data_files.MOST_OF_THE_COURSES:,} "
                f"bytes or {data_files.MOST_DATA_FILES:,} files"
            )
        if is_wanted and fits and not data_files.is_compiled(content := item.read()):
            data.setdefault(name, DataFile.of(name, content))
            room -= item.size
        else:
            unread.append(name)
    return tuple(data[name] for name in sorted(data)), tuple(unread)


@dataclass
class _Gatherer:
    encoding: str
    archives: ExitStack
    """They stay open until it is known which of their files are data."""
    others: list[_Item] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    notebooks: set[File] = field(default_factory=set)
    _source_bytes: int = 0
    _bytes: int = 0
    _files: int = 0

    def sources(self, found: Iterable[_Item], depth: int) -> list[File]:
        items = _without_build_products(list(found))
        plain = [item for item in items if is_source(item.path.name)]
        self._source_bytes += sum(item.size for item in plain)
        check_size(self._source_bytes)
        files = [File(str(item.path), decode(item.read(), self.encoding)) for item in plain]
        for item in sorted(items, key=lambda item: is_zip(item.path)):
            if is_zip(item.path):
                inside = self._unzip(item, depth + 1)
            elif language := notebook_language(item.path.name):
                inside = [self._notebook(item, language)]
            else:
                self.others += [item] * (not is_source(item.path.name))
                continue
            # A backup, or a notebook beside its export, must not double the program.
            held = {PurePosixPath(file.name).name: file for file in files}
            for file in inside:
                if not (rival := held.get(PurePosixPath(file.name).name)):
                    files.append(file)
                elif not _lines(file) <= _lines(rival):
                    self.left_out.append(f"another {file.name}, in {item.path.name}")
        return sorted(files, key=lambda file: PurePosixPath(file.name))

    def _notebook(self, item: _Item, language: Language) -> File:
        self._spend(item, item.size, 1)
        assert language.read_notebook, "a language that has notebooks can read them"
        code, broken = language.read_notebook(item.path.name, decode(item.read(), self.encoding))
        self.left_out += (
            f"cell {n} of {item.path.name}, which is not {language.title}" for n in broken
        )
        self.notebooks.add(file := File(str(item.path.with_suffix(language.suffixes[0])), code))
        return file

    def _unzip(self, item: _Item, depth: int) -> list[File]:
        if depth > DEEPEST_ZIP:
            raise NoProgram(f"its zips are nested more than {DEEPEST_ZIP} deep")
        self._spend(item, item.size, 1)
        archive = self.archives.enter_context(opened(io.BytesIO(item.read()), item.path.name))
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
            own = PurePosixPath(*map(readable_name, (name, *file.parts[len(path.parts) :])))
            yield _Item(own, file.stat().st_size, file.read_bytes)


def _lines(file: File) -> set[str]:
    """Those that do anything."""
    lines = (line.strip() for line in file.text.splitlines())
    return {line for line in lines if line and not line.startswith(("//", "# ", "pass  #"))}


def _read(archive: ZipFile, member: ZipInfo) -> bytes:
    with archive.open(member) as packed:
        return packed.read(member.file_size)  # Without a size, it inflates all before it checks.


def _is_wanted(member: ZipInfo) -> bool:
    parts = path_of(member).parts
    return bool(parts) and not member.is_dir() and not any(map(is_junk, parts))


def _without_wrapper(paths: list[PurePosixPath]) -> list[PurePosixPath]:
    """A zipped folder is its contents, unless it is a package."""
    insides = [path.parts[1:] for path in paths]
    is_package = any(signs("marks_package").fullmatch("/".join(each)) for each in insides)
    if len({path.parts[0] for path in paths}) > 1 or () in insides or is_package:
        return paths
    return [PurePosixPath(*inside) for inside in insides]


def _without_build_products(items: list[_Item]) -> list[_Item]:
    own = [item for item in items if set(item.path.parts[:-1]).isdisjoint(_BUILD_FOLDERS)]
    has_code = any(is_source(item.path.name) or notebook_language(item.path.name) for item in own)
    return own if has_code else items
