"""The files that the run leaves beside its store."""

from voirdire.commands.rubric.page import write_rubric_page
from voirdire.commands.rubric.propagate.document import document
from voirdire.commands.rubric.propagate.results import PropagationResult
from voirdire.store import Store


def write_files(store: Store, result: PropagationResult) -> None:
    write_rubric_page(store, propagate=document(result))
