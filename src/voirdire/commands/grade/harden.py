"""`harden`."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from voirdire.classroom.programs import NoProgram, checked
from voirdire.commands.arguments import Source, as_cohort
from voirdire.commands.grade.session import grade_alone
from voirdire.core.assignment import Assignment, Submission, assignments_of
from voirdire.core.errors import InputError
from voirdire.core.program import Program
from voirdire.graders.own.description import GradingFunction, OwnGrader
from voirdire.graders.registry import Hardened
from voirdire.languages import LANGUAGES


@dataclass(frozen=True)
class HardenedFunction(Hardened):
    assignment: Assignment | None = None

    def __call__(self, question: Mapping[str, Any]) -> dict[str, Any]:
        """Grade one `{"statement", "language", "filename", "code"}`, as `grade` would."""
        if question["language"] not in LANGUAGES:
            raise InputError(f"The language must be one of {', '.join(LANGUAGES)}.")
        program = Program.from_listing(question["language"], question["filename"], question["code"])
        assignment = self.assignment or Assignment("task", question["statement"])
        try:
            checked(program)
        except NoProgram as reason:
            raise InputError(f"The code cannot be graded: {reason}.") from reason
        return asdict(grade_alone(Submission("submission", assignment, program), self))


def harden(
    grader: str | GradingFunction | OwnGrader, *, assignment: Source | None = None
) -> HardenedFunction:
    """Put the blind view and the evidence around a grader of your own.

    Give the result to `grade` or `audit`, or call it as you called the grader. A call uses the
    tests and settings of `assignment`; without one, its only evidence is the compiler.
    """
    task = assignments_of(as_cohort(assignment).submissions)[0] if assignment else None
    return HardenedFunction(grader, task)
