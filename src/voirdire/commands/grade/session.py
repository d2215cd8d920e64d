"""Setting the grading of a class up, and running it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from voirdire import __version__
from voirdire.classroom.cohort import Cohort
from voirdire.commands.grade.answer_key import answer_key
from voirdire.commands.grade.marking import Marking
from voirdire.commands.grade.records import Graded, GradePlan
from voirdire.commands.grade.regrading import COMMAND, Regrade
from voirdire.commands.grade.results import read_class
from voirdire.core.assignment import Submission, assignments_of
from voirdire.core.budget import Budget
from voirdire.core.concurrency import run_to_end
from voirdire.core.errors import InputError
from voirdire.core.progress import SILENT, Progress
from voirdire.graders.base import Grader
from voirdire.graders.bench import Bench, open_bench
from voirdire.graders.hardened.grader import HardenedGrader, by_source
from voirdire.graders.registry import Hardened, open_graders, scale_is_assumed
from voirdire.models.base import Model
from voirdire.models.registry import toy_notices
from voirdire.store import Store, digest


def check_gradable(cohort: Cohort, *, has_marker: bool) -> None:
    assignments = assignments_of(cohort.submissions)
    if has_marker:
        for assignment in assignments:
            by_source(assignment)
    elif not any(assignment.tests for assignment in assignments):
        raise InputError(
            "There are no tests and no model, so there is nothing to mark by.",
            fix="Add tests, or name a model with --model.",
        )


def check_no_marker_forgotten(store: Store) -> None:
    """The latest run is the one that is exported, so a slip would change everyone's mark."""
    run = store.latest_run(COMMAND)
    if run and (earlier := store.get(run, GradePlan)) and earlier.marker:
        raise InputError(
            f"The marks in {store.folder} are from {earlier.marker}, and none is named now.",
            fix="Name it again, or choose another --out to mark by the tests alone.",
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
    """Returns the id of the run that the folder then shows."""
    store.check_kind(COMMAND)
    async with open_bench(store, models, budget, progress, scheduler, provisional=False) as bench:
        marker, grader = _grader(bench, own)
        session = GradePlan(
            source=cohort.name,
            version=__version__,
            marker=marker,
            pass_mark=cohort.submissions[0].assignment.policy.pass_mark,
            students=cohort.ids,
            notices=_notices(marker),
        )
        identities = [model.identity for model in bench.ledger.models]
        run = digest(session, identities, [digest(each) for each in cohort.submissions])
        marking = Marking(
            run=run,
            store=store,
            evidence_cache=bench.evidence_cache,
            grader=grader,
            calls_at_once=bench.ledger.calls_at_once,
            progress=progress,
        )
        found = await marking.gather_evidence(cohort.submissions)
        # After the run has its id: a remark on the set-up makes no new run.
        session = replace(session, notices=(*cohort.notices, *found, *session.notices))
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
        store.put(run, (((each.id,), each) for each in left_out))
        tasks = assignments_of(cohort.submissions)
        store.put(run, (((task.id,), answer_key(task)) for task in tasks))
        for notice in session.notices:
            progress.note(notice)
        if budget.dry_run:
            await marking.mark(cohort.submissions)
            return run
        regrade = Regrade(store, run, session, cohort)
        bench.ledger.open(regrade.begin())
        try:
            await marking.mark(cohort.submissions)
        finally:
            if own and scale_is_assumed(own.grader):
                regrade.notify(marking.hold_if_off_scale(cohort.submissions))
            bench.ledger.run = shown = regrade.end()
    return shown


def grade_alone(submission: Submission, own: Hardened | None = None) -> Graded:
    """One program, with nothing kept."""
    cohort = Cohort(submission.assignment.id, (submission,))
    with TemporaryDirectory() as folder, Store(Path(folder), write=True) as store:
        run = run_to_end(grade_class(cohort, store, [], own, Budget(), SILENT))
        return read_class(store, run).grades[0]


def _grader(bench: Bench, own: Hardened | None) -> tuple[str, Grader]:
    for _, marker, grader in open_graders(own or "hardened", bench):
        return marker, grader
    return "", HardenedGrader(None, bench.evidence_cache)


def _notices(marker: str) -> tuple[str, ...]:
    if not marker:
        return ("No model was named, so the marks come from the tests alone.",)
    return toy_notices(marker)
