"""Which of the files that are not source lie beside a program."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from voirdire.core.program import COPY_NUMBER, DataFile

MOST_OF_A_STUDENTS = 16_000_000
MOST_OF_THE_COURSES = 64_000_000
"""Bytes."""
MOST_DATA_FILES = 1000

_LARGEST_UNNAMED = 250_000
_COMPILED = re.compile(r"\.(?:py[cdo]|so(?:\.\d+)*|dll|dylib|class|jar|o|obj|a|exe|whl|egg)$")
_PROGRAM_MARKS = (b"\x7fELF", b"\xca\xfe\xba\xbe")
_DOCUMENT = re.compile(r"(?:^|/)(?:readme|licen[cs]e)[^/]*$|\.(?:md|pdf|docx?|pptx?|odt|rtf|iml)$")


def is_data(name: str, size: int, code: str, *, is_the_courses: bool) -> bool:
    """A program need not name it: it may be told the name, work it out, or list a folder."""
    if _COMPILED.search(name.lower()):
        return False
    is_likely = not _DOCUMENT.search(name.lower()) and (is_the_courses or size <= _LARGEST_UNNAMED)
    return is_likely or is_named(name, code)


def is_compiled(content: bytes) -> bool:
    return content.startswith(_PROGRAM_MARKS)


def is_named(name: str, text: str) -> bool:
    """Whether the text has the file's name, with or without what an LMS adds to it."""
    base = PurePosixPath(name).name
    return any(
        each in text and re.search(rf"(?<![\w-]){re.escape(each)}(?![\w-])", text)
        for each in (base, COPY_NUMBER.sub("", base))
    )


def with_blanks_marked(
    starter: Sequence[DataFile], reference: Sequence[DataFile]
) -> tuple[DataFile, ...]:
    """A file is to be handed in if it is empty, or the reference solution has filled it in."""
    solved = {file.name: file for file in reference}
    return tuple(
        replace(file, is_blank=not _words(file) or _differ(file, solved.get(file.name, file)))
        for file in starter
    )


def beside_the_courses(
    own: Sequence[DataFile], course: Sequence[DataFile]
) -> tuple[tuple[DataFile, ...], list[str]]:
    """Those that the course's do not replace, and the names of replaced ones that differ."""
    fixed = {PurePosixPath(file.name): file for file in course if not file.is_blank}
    kept, overruled = [], []
    for file in own:
        path = PurePosixPath(file.name)
        spellings = (path, path.with_name(COPY_NUMBER.sub("", path.name)))
        tails = (each.relative_to(folder) for each in spellings for folder in path.parents[::-1])
        if not (rival := next((fixed[tail] for tail in tails if tail in fixed), None)):
            kept.append(file)
        elif _differ(file, rival):
            overruled.append(file.name)
    return tuple(kept), overruled


def _differ(a: DataFile, b: DataFile) -> bool:
    return a.base64 != b.base64 and _words(a) != _words(b)


def _words(file: DataFile) -> list[bytes]:
    return file.content.split()
