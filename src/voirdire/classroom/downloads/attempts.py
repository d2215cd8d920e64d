"""Which of a student's attempts is marked."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from voirdire.classroom.downloads.hand_in import HandIn, may_hold_code
from voirdire.classroom.programs import walk
from voirdire.core.assignment import Student

Attempt = Iterable[tuple[str, Path]]
"""Files and folders, each with the student's own name for it. Their whole folder has none."""


def latest(student: Student, attempts: Sequence[Attempt]) -> HandIn:
    """The last that holds code. Of the others' files, only those that it replaces go unnamed."""
    listed = [list(attempt) for attempt in attempts]
    files = [_files(attempt) for attempt in listed]
    last = max(range(len(files)), key=lambda at: (any(map(may_hold_code, files[at].values())), at))
    left_out = [name for earlier in files[:last] for name in earlier if name not in files[last]]
    left_out += [name for later in files[last + 1 :] for name in later]
    hand_in = HandIn.of(student, files[last], tuple(dict.fromkeys(left_out)))
    return replace(hand_in, entries=tuple(path for attempt in listed for _, path in attempt))


def _files(attempt: Attempt) -> dict[str, Path]:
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
