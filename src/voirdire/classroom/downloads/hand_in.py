"""One student's files, before any is read, and which of their attempts is marked."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Self

from voirdire.classroom.archives import is_zip
from voirdire.classroom.programs import is_junk, is_source, walk
from voirdire.core.assignment import Student
from voirdire.languages import notebook_language

ONLINE_TEXT = "an online-text entry"
"""Stands for its file's name. Editors mangle code, so a person looks at it."""
AttemptFiles = Iterable[tuple[str, Path]]
"""Files and folders, each with the student's own name for it. Their whole folder has none."""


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
    def of(cls, student: Student, parts: Mapping[str, Path]) -> Self:
        """The id rests on the student alone, so it is the same in the next download."""
        label = unicodedata.normalize("NFC", f"{student.name.lower()} {student.platform_id}")
        return cls("-".join(re.findall(r"[^\s!-/:-@\[-`{-~]+", label)), parts, student)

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


def latest(student: Student, attempts: Sequence[AttemptFiles]) -> HandIn:
    """The last that holds code. Of the others' files, only those that it replaces go unnamed."""
    listed = [list(attempt) for attempt in attempts]
    files = [_files(attempt) for attempt in listed]
    last = max(range(len(files)), key=lambda at: (any(map(may_hold_code, files[at].values())), at))
    left_out = [name for earlier in files[:last] for name in earlier if name not in files[last]]
    left_out += [name for later in files[last + 1 :] for name in later]
    entries = tuple(path for attempt in listed for _, path in attempt)
    hand_in = HandIn.of(student, files[last])
    return replace(hand_in, left_out=tuple(dict.fromkeys(left_out)), entries=entries)


def _files(attempt: AttemptFiles) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for name, path in attempt:
        for file in _under(path):
            own = str(PurePosixPath(name, *file.parts[len(path.parts) :]))
            # Of two with one name, the second keeps the platform's name for it.
            files[str(file.relative_to(path.parent)) if own in files else own] = file
    return files


def _under(path: Path) -> list[Path]:
    """A link or an unreadable folder stays whole, to be reported when it is gathered."""
    try:
        return [path] if path.is_symlink() else list(walk(path))
    except OSError:
        return [path]
