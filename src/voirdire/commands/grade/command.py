"""`grade`."""

from functools import partial
from typing import Annotated

from voirdire.commands import options
from voirdire.commands.arguments import as_cohort, as_model, check_base_url
from voirdire.commands.grade.document import write_files
from voirdire.commands.grade.results import ClassResult, read_class
from voirdire.commands.grade.session import check_gradable, grade_class
from voirdire.core.budget import Budget
from voirdire.core.errors import InputError
from voirdire.core.options import Option
from voirdire.core.progress import SILENT, Progress
from voirdire.graders.own.description import as_own_grader
from voirdire.graders.registry import GraderChoice, Hardened, needs_model
from voirdire.models.base import Model
from voirdire.models.registry import Connection
from voirdire.run import RUNS, RunKind, carry_out

GRADE: RunKind[ClassResult] = RunKind("grade", read_class, write_files, is_useful_in_part=True)


def grade(
    source: options.Class,
    *,
    settings: options.Settings = None,
    model: Annotated[
        str | Model | None, Option("provider/name. Without it, the tests give all marks.", "M")
    ] = None,
    grader: Annotated[
        GraderChoice | None,
        Option("A grader of your own, as for audit. It is hardened.", "G", typed_as=str),
    ] = None,
    connection: options.Reach = Connection(),
    budget: options.Spend = Budget(),
    scheduler: options.Scheduler = None,
    out: options.Out = None,
    progress: Progress = SILENT,
) -> ClassResult:
    """Grade a class so that nobody can talk their way into a mark, and write the run to `out`.

    A `model`, or a `grader` of your own, marks what the tests cannot. A grader is always
    hardened. With neither, the tests give all the marks. With the address of a Dask
    `scheduler`, programs are compiled and tested on its cluster.
    """
    if isinstance(grader, str) and not as_own_grader(grader):
        raise InputError(
            f"{grader!r} is no grader of your own.", fix="Leave it out to use the hardened one."
        )
    if model and grader and not needs_model(grader):
        raise InputError("Give a model or a grader of your own, but not both.")
    check_base_url(connection, model)
    cohort = as_cohort(source, settings)
    check_gradable(cohort, has_marker=bool(model or grader))
    models = [as_model(model, connection, progress, budget)] if model else []
    own = grader if grader is None or isinstance(grader, Hardened) else Hardened(grader)
    work = partial(grade_class, cohort, own)
    out = out or RUNS / f"grade-{cohort.name}"
    return carry_out(GRADE, work, models, out, budget, progress, scheduler)
