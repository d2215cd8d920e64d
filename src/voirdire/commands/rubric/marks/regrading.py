"""Grading each submission under two rubrics, and what is stored of that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from voirdire.core.assignment import Submission
from voirdire.core.concurrency import for_each
from voirdire.core.grade import Outcome, Ungraded
from voirdire.core.kinds import stored_as
from voirdire.core.rubric import Rubric
from voirdire.graders.base import CodeWork, Grader
from voirdire.graders.registry import open_graders
from voirdire.run import Run
from voirdire.run.passes import persistently
from voirdire.store import digest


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


async def regrade_all(plan: MarksPlan, submissions: Sequence[Submission], run: Run) -> None:
    grader = next(open_graders(plan.grader, run)).grader
    run.begin(run.identify(plan, list(map(digest, submissions))), plan)

    async def regrade(submission: Submission) -> None:
        run.put(await _regraded(submission, plan, grader), submission.id)
        run.progress.advance()

    run.progress.begin("Grading", len(submissions))
    await for_each(submissions, regrade, run.ledger.calls_at_once)


async def _regraded(each: Submission, plan: MarksPlan, grader: Grader) -> Regraded:
    task = each.assignment
    record = Regraded(each.id, each.program.language, task.id, task.policy.pass_mark, None)
    code = sorted(file.text.split() for file in each.program.files)
    record = replace(record, program=digest(task.id, code))
    scores = []
    for edit, repeat in ((plan.old, 0), (plan.old, 1), (plan.new, 0)):
        edited = replace(task, rubric=edit.applied_to(task.rubric))
        work = CodeWork(edited, each.program, repeat, student=each.student)
        grade = await persistently(partial(grader.grade, work))
        if isinstance(grade, Ungraded):
            return replace(record, outcome=grade.outcome)
        scores.append(grade.score)
    old, again, new = scores
    return replace(record, scores=(old, again, new))
