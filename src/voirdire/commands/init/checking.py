"""What an assignment folder holds, and what stands between it and grading."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from voirdire.classroom.cohort import Cohort
from voirdire.classroom.loading import load_any, named_entries
from voirdire.classroom.materials import read_assignment
from voirdire.classroom.settings import SETTINGS_FILE, read_settings
from voirdire.commands.init import drafts
from voirdire.commands.init.drafting import draft_tests
from voirdire.commands.init.rubric import propose_reads
from voirdire.commands.init.scaffold import has_statement
from voirdire.core.assignment import Assignment
from voirdire.core.progress import Progress
from voirdire.core.rubric import Criterion
from voirdire.models.base import Model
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


def look_over(
    folder: Path, model: Model | None, notes: list[str], progress: Progress
) -> InitResult:
    cohort = load_any(folder)
    entries = named_entries(folder)
    settings = read_settings(entries.get(SETTINGS_FILE))
    assignment, _ = read_assignment(cohort.name, entries, settings)
    with Runner() as runner:
        faults, found = _check_reference(assignment, runner)
        too_easy = _check_starter(assignment, runner)
        if model and not faults:
            found += draft_tests(folder, assignment, model, runner, progress)
    drafted = len(drafts.drafted_tests(folder))
    has_tests = bool(assignment.tests or drafted)
    open_criteria = [each for each in assignment.rubric.criteria if each.reads is None]
    reads = drafts.save_reads(
        folder, {each.name: propose_reads(each, has_tests=has_tests) for each in open_criteria}
    )
    wanting = {
        too_easy: too_easy,
        f"Write the task in {folder / 'statement.md'}.": not has_statement(assignment),
        "Nobody has handed in a program that can be read.": not cohort.submissions,
        f"Read the {drafted} drafted tests in {folder / drafts.DRAFT_TESTS}, and delete any "
        "that the task does not allow.": drafted,
        f"Check what each criterion reads, in {folder / drafts.DRAFT_READS}.": reads,
    }
    if not has_tests:
        found.append("There are no tests. With a reference solution, --model drafts some.")
    return InitResult(
        folder=folder,
        cohort=cohort,
        proposed=tuple(replace(each, reads=reads[each.name]) for each in open_criteria),
        drafted=drafted,
        faults=tuple(faults),
        to_do=tuple(step for step, is_needed in wanting.items() if is_needed),
        notes=(*notes, *cohort.notices, *found),
    )


def _check_starter(assignment: Assignment, runner: Runner) -> str:
    """What to tell the teacher, if anything."""
    starter = untouched_starter(assignment)
    can_run = starter and not runner.missing(starter.language)
    evidence = runner.check(starter, assignment) if starter and can_run else None
    return passes_without_work(assignment, evidence)


def _check_reference(assignment: Assignment, runner: Runner) -> tuple[list[str], list[str]]:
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
