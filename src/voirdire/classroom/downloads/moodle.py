"""Moodle: NAME_PARTICIPANT_assignsubmission_KIND, as a folder or before each file's name."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from voirdire.classroom.downloads.hand_in import ONLINE_TEXT, HandIn
from voirdire.core.assignment import Student

_ENTRY = re.compile(
    r"(?P<who>(?P<name>.*?)(?:_(?P<id>\d+))?)_assignsubmission_(?P<kind>[a-z]+)_?(?P<file>.*)",
    re.DOTALL,
)


def read(_folder: Path, entries: Sequence[Path]) -> list[HandIn]:
    students: dict[str, Student] = {}
    parts: dict[str, dict[str, Path]] = defaultdict(dict)
    for entry in entries:
        if match := _ENTRY.fullmatch(entry.name):
            participant = match["id"] or ""  # The default group has no number.
            students.setdefault(participant, Student("moodle", participant, match["name"]))
            name = ONLINE_TEXT if match["kind"] == "onlinetext" else match["file"]
            if name in parts[participant]:
                name = entry.name.removeprefix(f"{match['who']}_")
            parts[participant][name] = entry
    return [HandIn.of(student, parts[participant]) for participant, student in students.items()]
