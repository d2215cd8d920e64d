"""Gradescope's results.json."""

import json
from collections.abc import Iterable
from pathlib import Path

from voirdire.commands.export.marks import file_stem, final_feedback, final_mark
from voirdire.commands.grade.records import Graded
from voirdire.files.writing import write_text

_NO_MARK = "This submission has no mark yet, and that is not a zero. Course staff will look at it."


def results(graded: Graded | None, out_of: float) -> str:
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


def write_results(folder: Path, grades: Iterable[Graded], out_of: float) -> None:
    for graded in grades:
        write_text(folder / file_stem(graded) / "results.json", results(graded, out_of))
