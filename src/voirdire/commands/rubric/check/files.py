"""The files that the run leaves beside its store."""

from voirdire.commands.rubric.check.document import document
from voirdire.commands.rubric.check.results import CheckResult
from voirdire.commands.rubric.page import write_rubric_page
from voirdire.store import Store


def write_files(store: Store, result: CheckResult) -> None:
    write_rubric_page(store, check=document(result))
