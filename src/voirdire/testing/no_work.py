"""Tests that pass a student who has done nothing say nothing of one who has."""

from voirdire.classroom.programs import NoProgram, assemble, fitting
from voirdire.core.assignment import Assignment, IoTest
from voirdire.core.program import Program
from voirdire.testing.evidence import Evidence

_ADVICE = (
    "so the tests do not show that any work was done, and marks that pass them are held. Mend the "
    "tests, or set expect_starter_to_pass = true under [grading] in assignment.toml."
)


def untouched_starter(assignment: Assignment) -> Program | None:
    """None if there is no need, or no way, to test it."""
    if not assignment.tests or assignment.policy.expect_starter_to_pass:
        return None
    try:
        return fitting(assemble(assignment.starter), assignment)
    except NoProgram:
        return None


def passes_without_work(assignment: Assignment, starters: Evidence | None) -> str:
    """What to tell the teacher, if anything."""
    if not assignment.tests or assignment.policy.expect_starter_to_pass:
        return ""
    if starters and starters.is_flawless:
        return f"The untouched starter passes every test of {assignment.id}, {_ADVICE}"
    if all(isinstance(test, IoTest) and not test.stdout.strip() for test in assignment.tests):
        return f"An empty program passes every test of {assignment.id}, {_ADVICE}"
    return ""
