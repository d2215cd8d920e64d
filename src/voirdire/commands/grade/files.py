"""The files that grading leaves beside its store."""

from voirdire.commands.grade.page import write_class_page
from voirdire.commands.grade.records import Graded
from voirdire.commands.grade.results import ClassResult
from voirdire.files.edits import keeping_edits
from voirdire.files.writing import write_csv
from voirdire.store import Store

GRADES = "grades.csv"


def write_class_files(result: ClassResult) -> None:
    header = ["id", "status", "score", "proposed_score", "max_sway", "reasons", "feedback"]
    with keeping_edits(result.folder / GRADES):
        write_csv(result.folder / GRADES, header, map(_row, result.grades))
    with Store(result.folder) as store:
        write_class_page(store, result)


def reasons(graded: Graded) -> list[str]:
    return [*filter(None, [graded.reason]), *(concern.detail for concern in graded.concerns)]


def _row(graded: Graded) -> list[object]:
    # A mark that awaits review never stands in the column that a gradebook would import.
    scores = (graded.score, None) if graded.status == "graded" else (None, graded.score)
    return [
        graded.id,
        graded.status,
        *scores,
        graded.max_sway,
        " ".join(reasons(graded)),
        graded.feedback,
    ]
