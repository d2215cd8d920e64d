"""`harden`."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from voirdire.api.arguments import Source, as_cohort
from voirdire.classroom.cohort import Cohort
from voirdire.classroom.programs import NoProgram, checked
from voirdire.core.assignment import Assignment, Submission
from voirdire.core.budget import Budget
from voirdire.core.concurrency import run_to_end
from voirdire.core.errors import InputError
from voirdire.core.program import LANGUAGE_TITLES, Program
from voirdire.core.progress import SILENT
from voirdire.graders.own.description import GradingFunction
from voirdire.graders.registry import Hardened
from voirdire.grading.results import read_class
from voirdire.grading.session import grade_class
from voirdire.store import Store


@dataclass(frozen=True)
class HardenedFunction(Hardened):
    assignment: Assignment | None = None

    def __call__(self, question: Mapping[str, Any]) -> dict[str, Any]:
        """Grade one `{"statement", "language", "filename", "code"}`, as `grade` would."""
        if question["language"] not in LANGUAGE_TITLES:
            raise InputError(f"The language must be one of {', '.join(LANGUAGE_TITLES)}.")
        program = Program.from_listing(question["language"], question["filename"], question["code"])
        assignment = self.assignment or Assignment("task", question["statement"])
        try:
            cohort = Cohort(
                assignment.id, (Submission("submission", assignment, checked(program)),)
            )
        except NoProgram as reason:
            raise InputError(f"The code cannot be graded: {reason}.") from reason
        with TemporaryDirectory() as folder, Store(Path(folder), write=True) as store:
            run = run_to_end(grade_class(cohort, store, [], self, Budget(), SILENT))
            return read_class(store, run).to_list()[0]


def harden(grader: str | GradingFunction, *, assignment: Source | None = None) -> HardenedFunction:
    """Put the blind view and the evidence around a grader of your own.

    Give the result to `grade` or `audit`, or call it as you called the grader. A call uses the
    tests and settings of `assignment`; without one, its only evidence is the compiler.
    """
    task = as_cohort(assignment).submissions[0].assignment if assignment else None
    return HardenedFunction(grader, task)
