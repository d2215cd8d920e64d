"""What an earlier export left in the folder."""

import csv
import shutil
from collections.abc import Collection, Sequence
from pathlib import Path

from voirdire.commands.export.marks import feedback_file, final_feedback, final_mark
from voirdire.commands.grade.records import Graded
from voirdire.core.errors import RunStopped
from voirdire.files.text import read_text
from voirdire.files.writing import as_cell, write_text
from voirdire.store import digest

_MOST_NAMED = 3


def check_nothing_lost(grades: Sequence[Graded], marks: Path, feedback: Path) -> None:
    """A grading that failed is no reason to take a mark back.

    A mark that is now held, or work that is now unusable, does go."""
    failed = [g for g in grades if g.status == "ungraded" and (g.outcome or g.language)]
    lines = read_text(marks).splitlines(keepends=True) if failed and marks.is_file() else ()
    marked = {row.get("id", "") for row in csv.DictReader(lines) if row.get("mark")}
    lost = [g for g in failed if as_cell(g.id) in marked or feedback_file(feedback, g).exists()]
    if lost:
        names = ", ".join(each.id for each in lost[:_MOST_NAMED])
        more = f" and {len(lost) - _MOST_NAMED:,} more" if len(lost) > _MOST_NAMED else ""
        raise RunStopped(
            f"Nothing was exported, since {marks.parent} has marks for {names}{more}, "
            f"whom the latest grading failed to mark: {lost[0].reason.rstrip('.')}.",
            fix="Finish `voirdire grade`, or give those marks in `voirdire review`. "
            "To export the others now, choose another --out.",
        )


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
