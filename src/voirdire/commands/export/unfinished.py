"""A grading that failed is no reason to take a mark back."""

from collections.abc import Sequence
from pathlib import Path

from voirdire.commands.export.marks import feedback_file, marked_ids
from voirdire.commands.grade.records import Graded
from voirdire.core.errors import RunStopped
from voirdire.files.writing import as_cell

_MOST_NAMED = 3


def check_nothing_lost(grades: Sequence[Graded], marks: Path, feedback: Path) -> None:
    """Of an earlier export. A mark that is now held, or work that is now unusable, does go."""
    failed = [g for g in grades if g.status == "ungraded" and (g.outcome or g.language)]
    marked = marked_ids(marks) if failed else set()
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
