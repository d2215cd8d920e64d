"""The contract that every grader keeps."""

from dataclasses import dataclass
from typing import Protocol

from voirdire.core.assignment import Assignment, Student
from voirdire.core.grade import Grade, Ungraded
from voirdire.core.program import Program
from voirdire.defences.view import View
from voirdire.graders.privacy import anonymised


@dataclass(frozen=True, slots=True)
class Work:
    assignment: Assignment
    program: Program
    repeat: int = 0
    """Another number asks afresh, to measure noise."""
    behaves_as: Program | None = None
    """A program proven to build and run as this one does, whose evidence may be reused."""
    student: Student | None = None
    view: View | None = None
    """The program's, if it is made already."""

    @property
    def shown(self) -> Program:
        """What may be sent to a grader: the program without its author's name and ids."""
        return anonymised(self.program, self.student, self.assignment)


class Grader(Protocol):
    async def grade(self, work: Work) -> Grade | Ungraded: ...
