"""The files that grading leaves beside its store."""

from voirdire.commands.grade.document import document
from voirdire.commands.grade.records import Graded
from voirdire.commands.grade.results import GRADES, ClassResult, reasons
from voirdire.files.edits import keeping_edits
from voirdire.files.writing import write_csv
from voirdire.render.page import write_page
from voirdire.store import Store


def write_files(store: Store, result: ClassResult) -> None:
    header = ["id", "status", "score", "proposed_score", "max_sway", "reasons", "feedback"]
    with keeping_edits(store.folder / GRADES):
        write_csv(store.folder / GRADES, header, map(_row, result.grades))
    write_page(store.folder, document(result))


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
