"""What the `rubric` functions share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from voirdire.commands.arguments import PathArgument, open_store
from voirdire.commands.rubric.page import write_rubric_page
from voirdire.core.budget import Budget
from voirdire.core.errors import InputError
from voirdire.core.progress import Progress
from voirdire.judges.rubric import JudgeRubric
from voirdire.render.document import PAGE
from voirdire.store import Store


def as_rubric(rubric: PathArgument | JudgeRubric) -> JudgeRubric:
    return rubric.usable() if isinstance(rubric, JudgeRubric) else JudgeRubric.read(Path(rubric))


def refuse_given(reason: str, **options: object) -> None:
    """Of options that would have no effect. One that was left out is None or False."""
    given = [name for name, value in options.items() if value is not None and value is not False]
    if given:
        names = ", ".join(f"--{name.replace('_', '-')}" for name in given)
        raise InputError(f"{names} cannot be used {reason}.")


def refuse_several(**models: object) -> None:
    for name, model in models.items():
        if isinstance(model, list | tuple | set):
            raise InputError(f"`{name}` takes one model here.", fix="Run it once for each.")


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
