"""The files that the run leaves beside its store."""

from voirdire.commands.rubric.eval.document import document
from voirdire.commands.rubric.eval.results import Evaluation
from voirdire.commands.rubric.page import write_rubric_page
from voirdire.store import Store


def write_files(store: Store, result: Evaluation) -> None:
    write_rubric_page(store, eval=document(result))
