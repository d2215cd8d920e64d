"""One student's files, before any is read."""

import hashlib
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from voirdire.classroom.archives import is_zip
from voirdire.classroom.programs import is_junk, is_source, walk
from voirdire.core.assignment import Student
from voirdire.languages import notebook_language

ONLINE_TEXT = "an online-text entry"
"""Stands for its file's name. Editors mangle code, so a person looks at it."""


@dataclass(frozen=True, slots=True)
class HandIn:
    id: str
    parts: Mapping[str, Path]
    """Files and folders by the student's own names for them. Their whole folder has none."""
    student: Student | None = None
    left_out: tuple[str, ...] = ()
    """The names of another attempt's files, unless this one replaced them by name."""
    entries: tuple[Path, ...] = ()
    """Everything of theirs in the download, where `parts` is only some of it."""

    @classmethod
    def of(
        cls, student: Student, parts: Mapping[str, Path], left_out: tuple[str, ...] = ()
    ) -> Self:
        """The id rests on the student alone, so it is the same in the next download."""
        label = unicodedata.normalize("NFC", f"{student.name.lower()} {student.platform_id}")
        return cls("-".join(re.findall(r"[^\s!-/:-@\[-`{-~]+", label)), parts, student, left_out)

    def digest(self) -> str:
        contents = hashlib.sha256()
        for file in (file for path in self.parts.values() for file in walk(path)):
            with suppress(OSError), file.open("rb") as stream:
                contents.update(hashlib.file_digest(stream, "sha256").digest())
        return contents.hexdigest()


def entries_of(folder: Path) -> list[Path]:
    return sorted(entry for entry in folder.iterdir() if not is_junk(entry.name))


def may_hold_code(entry: Path) -> bool:
    return bool(
        is_source(entry.name) or is_zip(entry) or notebook_language(entry.name) or entry.is_dir()
    )
