"""What an earlier export left behind, once the marks have changed."""

import shutil
from collections.abc import Collection, Sequence
from pathlib import Path

from voirdire.commands.export.marks import final_feedback, final_mark
from voirdire.commands.grade.records import Graded
from voirdire.files.writing import write_text
from voirdire.store import digest


def set_aside(folder: Path, grades: Sequence[Graded], current: Collection[Path]) -> list[str]:
    """So that old marks are not uploaded for new ones. Returns notes for the teacher."""
    stamp = folder / ".marks"
    marks = digest([(each.id, final_mark(each), final_feedback(each)) for each in grades])
    changed = stamp.exists() and stamp.read_text() != marks
    earlier = [*folder.glob("*-filled.csv"), *folder.glob("gradescope")] if changed else []
    notes = []
    for path in earlier:
        if path.resolve() not in {each.resolve() for each in current}:
            aside = path.with_name(f"{path.name}.outdated")
            shutil.rmtree(aside, ignore_errors=True)
            path.replace(aside)
            notes.append(f"{path} held older marks, so it is now {aside.name}.")
    write_text(stamp, marks)
    return notes
