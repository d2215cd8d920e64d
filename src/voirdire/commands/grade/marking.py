"""Grading a class: all the evidence first, so that a broken set-up costs no model call."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from voirdire import __version__
from voirdire.commands.grade.feedback import feedback, in_students_terms
from voirdire.commands.grade.preflight import (
    check_blank_tests,
    check_builds,
    check_reference,
    check_starter,
)
from voirdire.commands.grade.records import Graded, GradeDetails
from voirdire.commands.grade.suspicion import SourceFacts, read, suspicions
from voirdire.core import reasons
from voirdire.core.assignment import Assignment, Submission, assignments_of
from voirdire.core.concurrency import for_each
from voirdire.core.errors import VoirdireError
from voirdire.core.grade import Outcome, Ungraded
from voirdire.core.program import Program
from voirdire.core.reasons import reason
from voirdire.graders.base import CodeWork, Grader
from voirdire.run import Run
from voirdire.run.passes import in_passes
from voirdire.store import digest
from voirdire.testing.evidence_cache import EvidenceCache, evidence_cache_of

_MOST_NAMED = 5


@dataclass(kw_only=True)
class Marking:
    run: Run
    run_id: str
    grader: Grader
    _too_easy: dict[str, str] = field(default_factory=dict)
    """What was said of each assignment whose tests pass without any work."""
    _too_hard: dict[str, str] = field(default_factory=dict)
    """And of each with a test that may be impossible."""

    @property
    def _evidence(self) -> EvidenceCache:
        return evidence_cache_of(self.run)

    async def gather_evidence(self, submissions: Sequence[Submission]) -> tuple[str, ...]:
        """Returns what the teacher should know of the set-up."""
        assignments = assignments_of(submissions)
        for assignment in assignments:
            await check_reference(assignment, self._evidence)
            if notice := await check_starter(assignment, self._evidence):
                self._too_easy[assignment.id] = notice
        found = []
        passed: dict[str, set[str]] = defaultdict(set)

        async def examine(submission: Submission) -> None:
            program, assignment = submission.program, submission.assignment
            if evidence := await self._evidence.evidence_if_runnable(program, assignment):
                found.append((submission, replace(evidence, results=())))
                passed[assignment.id] |= {r.name for r in evidence.results if r.status == "passed"}
            self.run.progress.advance()

        self.run.progress.begin("Compiling and testing", len(submissions))
        await for_each(submissions, examine, 2 * self._evidence.runner.slots)
        check_builds(found)
        for assignment in assignments:
            if notice := check_blank_tests(assignment, passed[assignment.id]):
                self._too_hard[assignment.id] = notice
        return (*self._too_easy.values(), *self._too_hard.values(), *_untested(assignments))

    async def mark(self, submissions: Sequence[Submission]) -> None:
        marked = set()

        async def mark_one(submission: Submission) -> list[Outcome | None]:
            graded = await self._mark(submission)
            self.run.progress.advance(submission.id not in marked)
            marked.add(submission.id)
            return [] if self.run.stopped_by else [graded.outcome]

        self.run.progress.begin("Marking", len(submissions))
        await in_passes(submissions, mark_one, self.run.ledger.calls_at_once)

    async def _facts(self, program: Program, assignment: Assignment) -> SourceFacts:
        key = digest("reading", __version__, program, assignment)
        if not (facts := self.run.store.recall(key, SourceFacts)):
            facts = await self._evidence.study(read, program, assignment)
            self.run.store.remember(key, facts)
        return facts

    async def _mark(self, submission: Submission) -> Graded:
        program, assignment = submission.program, submission.assignment
        evidence = await self._evidence.evidence_if_runnable(program, assignment)
        graded = Graded(
            id=submission.id,
            status="ungraded",
            student=submission.student,
            language=program.language,
            problem=assignment.id,
            compiles=evidence.compiled if evidence else None,
            tests_passed=evidence.passed if evidence else 0,
            tests_total=evidence.total if evidence else 0,
            work=digest(program, assignment.statement),
        )
        try:
            facts = await self._facts(program, assignment)
        except VoirdireError:
            raise
        except Exception as error:  # A student chooses the text, and must not stop the class.
            graded = replace(graded, reason=f"voirdire could not read it ({type(error).__name__})")
            self.run.store.put(self.run_id, [((submission.id,), graded)])
            return graded
        view = facts.view
        try:
            work = CodeWork(assignment, program, student=submission.student, view=view)
            grade = await self.grader.grade(work)
        except VoirdireError as error:
            # The model fails at once from here on. Stored answers still give their grades.
            self.run.stop(error)
            grade = Ungraded(Outcome.FAILED, error.message)
        to_review = list(suspicions(facts, submission, evidence))
        if isinstance(grade, Ungraded):
            graded = replace(graded, outcome=grade.outcome, reason=grade.reason or grade.outcome)
        elif evidence:
            to_review += grade.concerns
            to_review += [reason(reasons.MAY_BE_IMPOSSIBLE)] * (assignment.id in self._too_hard)
            to_review += [reason(reasons.NO_WORK_NEEDED)] * (
                evidence.is_flawless and assignment.id in self._too_easy
            )
            marks = tuple(in_students_terms(mark, view, assignment) for mark in grade.marks)
            graded = replace(
                graded,
                status="review" if to_review else "graded",
                outcome=Outcome.ANSWERED,
                score=grade.score,
                max_sway=grade.max_sway,
                marks=marks,
                feedback=feedback(marks, evidence, view, program),
            )
        to_review.sort(key=lambda each: each.kind.severity)
        graded = replace(graded, concerns=tuple(to_review))
        details = GradeDetails(
            program=program,
            view=view.text,
            places=view.places,
            evidence=evidence,
            findings=facts.findings,
            reply=grade.reply,
        )
        self.run.store.put(self.run_id, (((submission.id,), each) for each in (graded, details)))
        return graded


def _untested(assignments: Sequence[Assignment]) -> tuple[str, ...]:
    if not (names := [each.id for each in assignments if not each.tests]):
        return ()
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    some = f" for {', '.join(names[:_MOST_NAMED])}{more}" * (len(names) < len(assignments))
    return (
        f"There are no tests{some}, so the programs were compiled and not run. Their marks rest "
        "on the grader's reading alone, and one that crashes can get full marks.",
    )
