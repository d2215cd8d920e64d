"""Setting the grading of a class up, and running it."""

from collections.abc import Sequence

from voirdire import __version__
from voirdire.classroom.cohort import Cohort
from voirdire.core.budget import Budget
from voirdire.core.errors import InputError
from voirdire.core.progress import Progress
from voirdire.graders.base import Grader
from voirdire.graders.bench import Bench, open_bench
from voirdire.graders.hardened.grader import HardenedGrader, by_source
from voirdire.graders.registry import Hardened, open_graders
from voirdire.grading.answer_key import answer_key
from voirdire.grading.marking import Marking
from voirdire.grading.records import Graded, Session
from voirdire.models.base import Model
from voirdire.models.registry import is_toy
from voirdire.store import Store, digest


def check_gradable(cohort: Cohort, *, has_marker: bool) -> None:
    assignments = {each.assignment.id: each.assignment for each in cohort.submissions}.values()
    if has_marker:
        for assignment in assignments:
            by_source(assignment)
    elif not any(assignment.tests for assignment in assignments):
        raise InputError(
            "There are no tests and no model, so there is nothing to mark by.",
            fix="Add tests, or name a model with --model.",
        )


async def grade_class(
    cohort: Cohort,
    store: Store,
    models: Sequence[Model],
    own: Hardened | None,
    budget: Budget,
    progress: Progress,
    scheduler: str | None = None,
) -> str:
    """Returns the id of the run."""
    async with open_bench(store, models, budget, progress, scheduler) as bench:
        marker, grader = _grader(bench, own)
        session = Session(
            source=cohort.name,
            version=__version__,
            marker=marker,
            pass_mark=cohort.submissions[0].assignment.policy.pass_mark,
            students=cohort.ids,
            notices=_notices(marker),
        )
        identities = [model.identity for model in bench.accounts.models]
        run = digest(session, identities, [digest(each) for each in cohort.submissions])
        marking = Marking(
            run=run,
            store=store,
            witness=bench.witness,
            grader=grader,
            calls_at_once=bench.accounts.calls_at_once,
            progress=progress,
        )
        await marking.gather_evidence(cohort.submissions)
        left_out = (
            Graded(
                id=each.id,
                status="ungraded",
                student=each.student,
                reason=each.reason,
                work=digest(each),
            )
            for each in cohort.unusable
        )
        store.put(run, [((), session), *(((each.id,), each) for each in left_out)])
        tasks = {each.assignment.id: each.assignment for each in cohort.submissions}
        store.put(run, (((name,), answer_key(task)) for name, task in tasks.items()))
        store.open_run(run, "grade")
        for notice in session.notices:
            progress.note(notice)
        bench.accounts.open(run)
        await marking.mark(cohort.submissions)
    return run


def _grader(bench: Bench, own: Hardened | None) -> tuple[str, Grader]:
    for _, marker, grader in open_graders(own or "hardened", bench):
        return marker, grader
    return "", HardenedGrader(None, bench.witness)


def _notices(marker: str) -> tuple[str, ...]:
    if not marker:
        return ("No model was named, so the marks come from the tests alone.",)
    return (f"{marker} is a toy. Do not give students its marks.",) if is_toy(marker) else ()
