"""Setting the grading of a class up, and running it."""

from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory

from voirdire import __version__
from voirdire.classroom.cohort import Cohort
from voirdire.commands.grade.marking import Marking
from voirdire.commands.grade.records import Graded, GradePlan, answer_key
from voirdire.commands.grade.regrading import COMMAND, Regrade
from voirdire.commands.grade.results import read_class
from voirdire.commands.grade.scale import hold_if_off_scale
from voirdire.core.assignment import Submission, Unusable, assignments_of
from voirdire.core.budget import Budget
from voirdire.core.errors import InputError
from voirdire.core.progress import SILENT
from voirdire.graders.base import Grader
from voirdire.graders.hardened.grader import HardenedGrader, by_source
from voirdire.graders.registry import Hardened, open_graders, scale_is_assumed
from voirdire.models.registry import toy_notices
from voirdire.run import Run, RunKind, carry_out
from voirdire.store import Store, digest
from voirdire.testing.evidence_cache import evidence_cache_of

_TESTS_ALONE = "No model was named, so the marks come from the tests alone."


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


def _check_no_marker_forgotten(store: Store) -> None:
    """The latest run is the one that is exported, so a slip would change everyone's mark."""
    run = store.latest_run(COMMAND)
    if run and (earlier := store.get(run, GradePlan)) and earlier.marker:
        raise InputError(
            f"The marks in {store.folder} are from {earlier.marker}, and none is named now.",
            fix="Name it again, or choose another --out to mark by the tests alone.",
        )


async def grade_class(cohort: Cohort, own: Hardened | None, run: Run) -> None:
    marker, grader = _grader(run, own)
    if not marker:
        _check_no_marker_forgotten(run.store)
    plan = GradePlan(
        source=cohort.name,
        version=__version__,
        marker=marker,
        pass_mark=cohort.submissions[0].assignment.policy.pass_mark,
        students=cohort.ids,
        notices=toy_notices(marker) if marker else (_TESTS_ALONE,),
    )
    run_id = run.identify(plan, list(map(digest, cohort.submissions)))
    marking = Marking(run=run, run_id=run_id, grader=grader)
    found = await marking.gather_evidence(cohort.submissions)
    # After the run has its id: a remark on the set-up makes no new run.
    plan = replace(plan, notices=(*cohort.notices, *found, *plan.notices))
    run.store.put(run_id, (((each.id,), _left_out(each)) for each in cohort.unusable))
    tasks = assignments_of(cohort.submissions)
    run.store.put(run_id, (((task.id,), answer_key(task)) for task in tasks))
    regrade = Regrade(run, run_id, plan, cohort)
    regrade.begin()
    try:
        await marking.mark(cohort.submissions)
    finally:
        if not run.is_dry:
            doubts_scale = own and scale_is_assumed(own.grader)
            regrade.end(hold_if_off_scale(run, run_id, cohort.submissions) if doubts_scale else ())


def grade_alone(submission: Submission, own: Hardened | None = None) -> Graded:
    """One program, with nothing kept."""
    work = partial(grade_class, Cohort(submission.assignment.id, (submission,)), own)
    unwritten = RunKind(COMMAND, read_class, lambda *_: None, is_useful_in_part=True)
    with TemporaryDirectory() as folder:
        return carry_out(unwritten, work, [], folder, Budget(), SILENT).grades[0]


def _left_out(each: Unusable) -> Graded:
    return Graded(
        id=each.id, status="ungraded", student=each.student, reason=each.reason, work=digest(each)
    )


def _grader(run: Run, own: Hardened | None) -> tuple[str, Grader]:
    for _, marker, grader in open_graders(own or "hardened", run):
        return marker, grader
    return "", HardenedGrader(None, evidence_cache_of(run))
