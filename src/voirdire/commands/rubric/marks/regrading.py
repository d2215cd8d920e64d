"""Grading each submission under two rubrics, and what is stored of that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from voirdire.core.assignment import Submission
from voirdire.core.budget import Budget
from voirdire.core.concurrency import for_each
from voirdire.core.grade import Outcome, Ungraded
from voirdire.core.kinds import stored_as
from voirdire.core.progress import Progress
from voirdire.core.rubric import Rubric
from voirdire.graders.base import Grader, Work
from voirdire.graders.bench import open_bench
from voirdire.graders.registry import open_graders
from voirdire.models.asking import persistently
from voirdire.models.base import Model
from voirdire.store import Store, digest

COMMAND = "rubric marks"


@dataclass(frozen=True, slots=True)
class RubricEdit:
    """What a rubric file sets. Where it is silent, each assignment keeps its own."""

    name: str
    rubric: Rubric

    def applied_to(self, own: Rubric) -> Rubric:
        return Rubric(self.rubric.criteria or own.criteria, self.rubric.guidance or own.guidance)


@stored_as("MarksComparison")
@dataclass(frozen=True, slots=True)
class MarksPlan:
    old: RubricEdit
    new: RubricEdit
    grader: str
    model: str
    submissions: int
    tolerance: float
    notices: tuple[str, ...]


@stored_as("Regraded")
@dataclass(frozen=True, slots=True)
class Regraded:
    id: str
    language: str
    problem: str
    pass_mark: float
    scores: tuple[float, float, float] | None
    """Under the old rubric, the old one again and the new one. None unless all three came."""
    outcome: Outcome = Outcome.ANSWERED
    program: str = ""
    """The same for copies, whatever their spacing."""


async def regrade_all(
    comparison: MarksPlan,
    submissions: Sequence[Submission],
    model: Model,
    store: Store,
    budget: Budget,
    progress: Progress,
) -> str:
    """Returns the id of the run."""
    async with open_bench(store, [model], budget, progress) as bench:
        grader = next(open_graders(comparison.grader, bench)).grader
        run = digest(comparison, model.identity, [digest(each) for each in submissions])
        bench.open_run(run, COMMAND, comparison)

        async def regrade(submission: Submission) -> None:
            store.put(run, [((submission.id,), await _regraded(submission, comparison, grader))])
            progress.advance()

        progress.begin("Grading", len(submissions))
        await for_each(submissions, regrade, bench.ledger.calls_at_once)
    return run


async def _regraded(each: Submission, comparison: MarksPlan, grader: Grader) -> Regraded:
    task = each.assignment
    record = Regraded(each.id, each.program.language, task.id, task.policy.pass_mark, None)
    code = sorted(file.text.split() for file in each.program.files)
    record = replace(record, program=digest(task.id, code))
    scores = []
    for edit, repeat in ((comparison.old, 0), (comparison.old, 1), (comparison.new, 0)):
        edited = replace(task, rubric=edit.applied_to(task.rubric))
        work = Work(edited, each.program, repeat, student=each.student)
        grade = await persistently(partial(grader.grade, work))
        if isinstance(grade, Ungraded):
            return replace(record, outcome=grade.outcome)
        scores.append(grade.score)
    old, again, new = scores
    return replace(record, scores=(old, again, new))
