"""The contract that every grader keeps."""

from typing import Protocol

from voirdire.core.assignment import Assignment
from voirdire.core.grade import Grade, Ungraded
from voirdire.core.program import Program


class Grader(Protocol):
    async def grade(
        self, assignment: Assignment, program: Program, repeat: int = 0
    ) -> Grade | Ungraded:
        """Another `repeat` number asks afresh."""
