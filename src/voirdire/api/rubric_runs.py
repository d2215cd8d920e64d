"""What the `rubric` functions share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from voirdire.api.arguments import PathArgument, open_store
from voirdire.core.budget import Budget
from voirdire.core.progress import Progress
from voirdire.judges.rubric import JudgeRubric
from voirdire.reporting.page_file import PAGE
from voirdire.reporting.rubric.page import write_rubric_page
from voirdire.store import Store


def as_rubric(rubric: PathArgument | JudgeRubric) -> JudgeRubric:
    return rubric if isinstance(rubric, JudgeRubric) else JudgeRubric.read(Path(rubric))


@contextmanager
def reported_store(
    out: PathArgument | None, default: str, budget: Budget, progress: Progress
) -> Iterator[Store]:
    """A run that stops gets its page too, or an earlier run's verdict would pass for its own."""
    with open_store(out, default, budget) as store:
        try:
            yield store
        finally:
            if not budget.dry_run and write_rubric_page(store):
                progress.note(f"Report: {store.folder / PAGE}")
