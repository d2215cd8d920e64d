"""The files that the run leaves beside its store."""

from voirdire.commands.rubric.marks.document import document
from voirdire.commands.rubric.marks.results import MarksShift
from voirdire.commands.rubric.page import write_rubric_page
from voirdire.store import Store


def write_files(store: Store, result: MarksShift) -> None:
    write_rubric_page(store, marks=document(result))
