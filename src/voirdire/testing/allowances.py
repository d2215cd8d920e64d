"""More tries for a program that fails: with its own data, and past statements that stop it."""

from collections.abc import Callable
from dataclasses import replace

from voirdire.core import reasons
from voirdire.core.assignment import Assignment, CommandTest
from voirdire.core.program import Program
from voirdire.languages import LANGUAGES
from voirdire.testing import doubts
from voirdire.testing.evidence import Evidence

Check = Callable[[Program, Assignment], Evidence]
_WANTS = frozenset({reasons.UNAVAILABLE, reasons.NO_FILE, reasons.REFUSED})


def with_allowances(check: Check, program: Program, assignment: Assignment) -> Evidence:
    # Without its data first, which shows whether the data has any part in the result.
    evidence = check(program, assignment.enclosing())
    data = assignment.enclosures.data
    if not evidence.compiled:
        return evidence.doubting(*[reasons.LOADS_OWN_FILE] * doubts.includes(data, evidence))
    if data and not evidence.is_flawless:
        without, evidence = evidence, check(program, assignment)
        evidence = replace(evidence, uses_own_data=evidence.passed > without.passed)
    evidence = _past_stops(check, program, assignment, evidence)
    loads = evidence.uses_own_data and doubts.can_load_code(program.listing)
    return evidence.doubting(*[reasons.LOADS_OWN_FILE] * loads)


def _past_stops(
    check: Check, program: Program, assignment: Assignment, evidence: Evidence
) -> Evidence:
    """An exit, or a notebook's failed cell, costs nothing. A person judges any other failure."""
    for mend, is_doubtful, for_hangs in LANGUAGES[program.language].toolchain.remedies(assignment):
        if not _may_have_stopped(evidence, assignment, hung=for_hangs):
            continue
        mended = mend(program)
        if mended and (tried := check(mended, assignment)).passed > evidence.passed:
            # A missing package or file, which stopped it, may be why it still fails.
            kept = () if tried.is_flawless else _WANTS.intersection(evidence.doubts)
            evidence = tried.doubting(*sorted(kept), *[reasons.STOPS_AT_LOAD] * is_doubtful)
            evidence = replace(evidence, uses_own_data=bool(assignment.enclosures.data))
    return evidence


def _may_have_stopped(evidence: Evidence, assignment: Assignment, *, hung: bool) -> bool:
    statuses = {each.status for each in evidence.results}
    if hung:
        return bool(statuses) and statuses.isdisjoint({"passed", "wrong"})
    # A framework reports an import that fails inside a case as it does a wrong answer.
    is_command = any(isinstance(test, CommandTest) for test in assignment.tests)
    return "crashed" in statuses or (is_command and "passed" not in statuses)
