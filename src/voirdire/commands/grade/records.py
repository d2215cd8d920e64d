"""What grading a class stores."""

from dataclasses import dataclass
from typing import Literal

from voirdire.core.assignment import Assignment, CallTest, IoTest, Student
from voirdire.core.grade import Mark, Outcome
from voirdire.core.kinds import stored_as
from voirdire.core.program import Program
from voirdire.core.reasons import ReviewReason
from voirdire.defences.scanner import Finding
from voirdire.defences.view import Place
from voirdire.store.journal import Entry
from voirdire.testing import Evidence
from voirdire.testing.evidence import KEPT_CHARACTERS

GradeStatus = Literal["graded", "review", "ungraded"]


@stored_as("Session")
@dataclass(frozen=True, slots=True)
class GradePlan:
    source: str
    version: str
    marker: str
    """The model or the user's grader. Empty if the tests gave all the marks."""
    pass_mark: float
    students: tuple[str, ...]
    notices: tuple[str, ...]


@stored_as("Decision")
@dataclass(frozen=True, slots=True, kw_only=True)
class Decision(Entry):
    """A person's final mark. Its subject is the student."""

    score: float
    work: str
    proposed: float | None
    tests_passed: int
    tests_total: int
    """These four are what the person had before them, as in `Graded`."""
    note: str = ""
    """For the staff only."""
    comment: str = ""
    """For the student."""


@stored_as("Graded")
@dataclass(frozen=True, slots=True, kw_only=True)
class Graded:
    """One student's result."""

    id: str
    status: GradeStatus
    student: Student | None = None
    language: str | None = None
    problem: str = ""
    score: float | None = None
    """Out of 100. While the status is `review`, it is only a proposal."""
    max_sway: float = 0
    marks: tuple[Mark, ...] = ()
    concerns: tuple[ReviewReason, ...] = ()
    reason: str = ""
    """Why there is no score."""
    outcome: Outcome | None = None
    """How the attempt to grade it ended. None if there was nothing to grade."""
    feedback: str = ""
    """For the student, in their own names and line numbers."""
    compiles: bool | None = None
    tests_passed: int = 0
    tests_total: int = 0
    work: str = ""
    """A digest of the program and the task, which changes when either does."""
    decision: Decision | None = None
    proposed: float | None = None
    """The score that the decision took the place of."""

    @property
    def grader_score(self) -> float | None:
        """The grader's own, whatever a person decided."""
        return self.proposed if self.decision else self.score

    @property
    def reasons(self) -> list[str]:
        """Why it needs a person."""
        return [*filter(None, [self.reason]), *(each.detail for each in self.concerns)]


@dataclass(frozen=True, slots=True)
class Expectation:
    given: str
    expected: str


@stored_as("AnswerKey")
@dataclass(frozen=True, slots=True)
class AnswerKey:
    """A task and its tests, by name. For the teacher's eyes only."""

    statement: str
    tests: dict[str, Expectation]


@stored_as("Dossier")
@dataclass(frozen=True, slots=True, kw_only=True)
class GradeDetails:
    """What a person needs in order to check a grade."""

    program: Program
    view: str
    places: tuple[Place, ...]
    """Where each line of the view came from."""
    evidence: Evidence | None
    findings: tuple[Finding, ...]
    reply: str


def answer_key(assignment: Assignment) -> AnswerKey:
    tests = {}
    for test in assignment.tests:
        if isinstance(test, IoTest):
            tests[test.name] = Expectation(_start(test.stdin), _start(test.stdout))
        elif isinstance(test, CallTest):
            tests[test.name] = Expectation(_start(test.call), _start(test.expected))
    return AnswerKey(assignment.statement, tests)


def _start(text: str) -> str:
    return text if len(text) <= KEPT_CHARACTERS else f"{text[:KEPT_CHARACTERS]} [cut short]"
