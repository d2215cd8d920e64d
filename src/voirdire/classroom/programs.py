"""From a heap of files to a program."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from voirdire.core.assignment import Assignment
from voirdire.core.program import File, Program
from voirdire.files.text import decode
from voirdire.languages import LANGUAGES, Language, language_of, needed_instead, title_of

LARGEST_PROGRAM = 500_000
"""Bytes of source. No model's context holds more, and no coursework needs it."""

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_JUNK_FOLDERS = {"__macosx", "__pycache__", "venv", "site-packages", "node_modules", "cmakefiles"}


class NoProgram(Exception):
    """Why some files hold nothing that can be graded."""


def is_junk(name: str) -> bool:
    return name.startswith(".") or name.casefold() in _JUNK_FOLDERS


def readable_name(name: str) -> str:
    """A name from the disk, whose bytes need not be in this system's encoding."""
    return decode(name.encode(errors="surrogateescape"))


def is_source(name: str) -> bool:
    return language_of(name) is not None


def no_source() -> str:
    *others, last = (each.title for each in LANGUAGES.values())
    return f"it has no {', '.join(others)} or {last} file"


def walk(path: Path) -> Iterator[Path]:
    """The files at or under `path`. Links are not followed: they could lead to anyone's files."""
    pending = [path]
    while pending:
        entry = pending.pop()
        if entry.is_symlink():
            continue
        if entry.is_dir():
            children = (child for child in entry.iterdir() if not is_junk(child.name))
            pending += sorted(children, reverse=True)
        elif entry.is_file():
            yield entry


def check_size(size: int) -> None:
    if size > LARGEST_PROGRAM:
        raise NoProgram(f"it has {size:,} bytes of source, and the limit is {LARGEST_PROGRAM:,}")


def assemble(files: Iterable[File]) -> Program:
    """The program in the language that most of the source is in."""
    known = [(PurePosixPath(f.name).suffix.lower(), language_of(f.name), f) for f in files]
    sizes: Counter[Language] = Counter()
    for suffix, its, file in known:
        if its and suffix in its.suffixes:
            sizes[its] += len(file.text)
    if not (language := sizes.most_common(1)[0][0] if sizes else known and known[0][1]):
        raise NoProgram(no_source())
    wanted = language.suffixes + language.headers
    return checked(Program(language.name, tuple(f for suffix, _, f in known if suffix in wanted)))


def fitting(program: Program, assignment: Assignment) -> Program:
    if wanted := needed_instead(program.language, assignment):
        raise NoProgram(f"it is in {title_of(program.language)}, and the tests need {wanted}")
    return program


def checked(program: Program) -> Program:
    check_size(sum(len(file.text) for file in program.files))
    for file in program.files:
        if len(_CONTROL.findall(file.text)) > max(1, len(file.text) // 50):
            raise NoProgram(f"{file.name} is a binary file, not source code")
    if not any(file.text.strip() for file in program.files):
        raise NoProgram("it is empty")
    return program
