"""The contract that every grader keeps."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from voirdire.core.assignment import Assignment, Student
from voirdire.core.grade import Grade, Ungraded
from voirdire.core.program import Program
from voirdire.defences.view import View
from voirdire.graders.privacy import anonymised

type Question = dict[str, Any]


class Work(Protocol):
    """What a grader is given, in any medium."""

    @property
    def question(self) -> Question:
        """The work and its task, as JSON values. It is all that a grader of the user's is sent."""

    @property
    def repeat(self) -> int:
        """Another number asks afresh, to measure noise."""


@dataclass(frozen=True, slots=True)
class CodeWork:
    assignment: Assignment
    program: Program
    repeat: int = 0
    behaves_as: Program | None = None
    """A program proven to build and run as this one does, whose evidence may be reused."""
    student: Student | None = None
    view: View | None = None
    """The program's, if it is made already."""

    @property
    def shown(self) -> Program:
        """What may be sent to a grader: the program without its author's name and ids."""
        return anonymised(self.program, self.student, self.assignment)

    @property
    def question(self) -> Question:
        program = self.shown
        return {
            "statement": self.assignment.statement,
            "language": program.language,
            "filename": program.files[0].name,
            "code": program.listing,
        }


class Grader[Given: Work = Any](Protocol):
    async def grade(self, work: Given) -> Grade | Ungraded: ...


class NamedGrader(NamedTuple):
    name: str
    model: str
    grader: Grader
