"""What may leave a run, as a plain sheet, a file for each student and Gradescope's results."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from anyascii import anyascii

from voirdire.commands.grade.records import Graded
from voirdire.core.thresholds import FULL_MARKS
from voirdire.core.visible import visible
from voirdire.files.writing import FOR_EXCEL, write_csv, write_text
from voirdire.store import digest

_COLUMNS = ("id", "name", "platform_id", "other_ids", "late", "status", "mark", "feedback")
_NO_MARK = "This submission has no mark yet, and that is not a zero. Course staff will look at it."


def final_mark(graded: Graded, out_of: float = FULL_MARKS) -> float | None:
    """Every export asks here, so none can let a proposal out."""
    if graded.status != "graded" or graded.score is None:
        return None
    return round(graded.score * out_of / FULL_MARKS, 2)


def final_feedback(graded: Graded) -> str:
    return "" if final_mark(graded) is None else visible(graded.feedback)


def file_stem(graded: Graded) -> str:
    """Safe on any system, the same in every export, and never shared by two students."""
    words = re.findall(r"[a-z0-9]+", anyascii(graded.id).lower())
    return "-".join([*words, ""])[:80] + digest(graded.id)[:8]


def write_marks(path: Path, grades: Iterable[Graded], out_of: float) -> None:
    def row(graded: Graded) -> list[object]:
        who = ["", "", "", ""]
        if student := graded.student:
            late = "late" if student.late else ""
            who = [student.name, student.platform_id, " ".join(student.other_ids), late]
        return [graded.id, *who, graded.status, final_mark(graded, out_of), final_feedback(graded)]

    write_csv(path, _COLUMNS, map(row, grades), FOR_EXCEL)


def feedback_file(folder: Path, graded: Graded) -> Path:
    return folder / f"{file_stem(graded)}.txt"


def write_feedback(folder: Path, grades: Iterable[Graded], out_of: float) -> None:
    for graded in grades:
        path = feedback_file(folder, graded)
        if (mark := final_mark(graded, out_of)) is None:
            # An earlier export may have released what a regrade now holds.
            path.unlink(missing_ok=True)
        else:
            write_text(path, f"Mark: {mark:g} of {out_of:g}\n\n{final_feedback(graded)}\n")


def gradescope_results(graded: Graded | None, out_of: float) -> str:
    """Without a final grade there is no score at all, since Gradescope takes any as final."""
    # Standard output is for the staff: it can name tests and the reasons for a review.
    document: dict[str, object] = {
        "output": _NO_MARK,
        "output_format": "text",
        "stdout_visibility": "hidden",
    }
    if graded and (mark := final_mark(graded, out_of)) is not None:
        document |= {"score": mark, "output": final_feedback(graded)}
    return json.dumps(document, indent=1)


def write_gradescope(folder: Path, grades: Iterable[Graded], out_of: float) -> None:
    for graded in grades:
        write_text(folder / file_stem(graded) / "results.json", gradescope_results(graded, out_of))
