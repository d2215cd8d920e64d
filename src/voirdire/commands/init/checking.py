"""What an assignment folder holds, and what stands between it and grading."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from voirdire.classroom.cohort import Cohort
from voirdire.core.assignment import Assignment
from voirdire.core.rubric import Criterion
from voirdire.testing import Runner
from voirdire.testing.no_work import passes_without_work, untouched_starter


@dataclass(frozen=True, slots=True)
class InitResult:
    folder: Path
    cohort: Cohort
    proposed: tuple[Criterion, ...]
    """Criteria whose `reads` awaits approval."""
    drafted: int
    """How many tests await approval."""
    faults: tuple[str, ...]
    """How the reference solution and the tests disagree."""
    to_do: tuple[str, ...]
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {
            "folder": str(self.folder),
            "gradable": [each.id for each in self.cohort.submissions],
            "unusable": [{"id": each.id, "reason": each.reason} for each in self.cohort.unusable],
            "proposed": {each.name: each.reads for each in self.proposed},
            "drafted": self.drafted,
            "faults": self.faults,
            "to_do": self.to_do,
            "notes": self.notes,
        }


def check_starter(assignment: Assignment, runner: Runner) -> str:
    """What to tell the teacher, if anything."""
    starter = untouched_starter(assignment)
    can_run = starter and not runner.missing(starter.language)
    evidence = runner.check(starter, assignment) if starter and can_run else None
    return passes_without_work(assignment, evidence)


def check_reference(assignment: Assignment, runner: Runner) -> tuple[list[str], list[str]]:
    """Faults, and notes."""
    if not (reference := assignment.reference):
        return [], ["There is no reference solution, so no test was checked."]
    if reason := runner.missing(reference.language):
        return [], [f"No test was checked: {reason}"]
    evidence = runner.check(reference, assignment.enclosing(assignment.reference_enclosures))
    if not evidence.compiled:
        errors = "; ".join(each.message for each in evidence.diagnostics[:3])
        return [f"The reference solution does not compile: {errors}"], []
    faults = [
        f"The reference solution fails test {each.name} ({each.status}): "
        f"it gives {each.output[:80]!r}."
        for each in evidence.results
        if each.status != "passed"
    ]
    tally = f"The reference solution passes {evidence.passed} of {evidence.total} tests."
    return faults, [tally] if evidence.total else []
