"""From a heap of files to a program."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from voirdire.core.assignment import Assignment
from voirdire.core.program import (
    HEADER_SUFFIXES,
    LANGUAGE_TITLES,
    SUFFIXES,
    File,
    Language,
    Program,
)
from voirdire.files.text import decode

LARGEST_PROGRAM = 500_000
"""Bytes of source. No model's context holds more, and no coursework needs it."""
NO_SOURCE = "it has no Python, C, C++ or Java file"

_LANGUAGES = {suffix: language for language in SUFFIXES for suffix in SUFFIXES[language]}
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
    suffix = PurePosixPath(name).suffix.lower()
    return suffix in _LANGUAGES or suffix in HEADER_SUFFIXES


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
    by_suffix = [(PurePosixPath(file.name).suffix.lower(), file) for file in files]
    sizes: Counter[Language] = Counter()
    for suffix, file in by_suffix:
        if suffix in _LANGUAGES:
            sizes[_LANGUAGES[suffix]] += len(file.text)
    if not by_suffix:
        raise NoProgram(NO_SOURCE)
    language = sizes.most_common(1)[0][0] if sizes else "cpp"
    wanted = SUFFIXES[language] + (HEADER_SUFFIXES if language in ("c", "cpp") else ())
    return checked(Program(language, tuple(file for suffix, file in by_suffix if suffix in wanted)))


def fitting(program: Program, assignment: Assignment) -> Program:
    if assignment.language and assignment.language != program.language:
        handed_in, wanted = LANGUAGE_TITLES[program.language], LANGUAGE_TITLES[assignment.language]
        raise NoProgram(f"it is in {handed_in}, and the tests need {wanted}")
    return program


def checked(program: Program) -> Program:
    check_size(sum(len(file.text) for file in program.files))
    for file in program.files:
        if len(_CONTROL.findall(file.text)) > max(1, len(file.text) // 50):
            raise NoProgram(f"{file.name} is a binary file, not source code")
    if not any(file.text.strip() for file in program.files):
        raise NoProgram("it is empty")
    return program
