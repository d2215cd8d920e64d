"""More tries for a program that fails: with its own data, and past statements that stop it."""

from collections.abc import Callable
from dataclasses import replace

from voirdire.core.assignment import Assignment
from voirdire.core.program import Program
from voirdire.execution import doubts
from voirdire.execution.evidence import Evidence
from voirdire.execution.python.forgiving import carrying_on

Check = Callable[[Program, Assignment], Evidence]


def with_allowances(check: Check, program: Program, assignment: Assignment) -> Evidence:
    # Without its data first, which shows whether the data has any part in the result.
    evidence = check(program, assignment.enclosing())
    data = assignment.enclosures.data
    if not evidence.compiled:
        return evidence.doubting(*[doubts.LOADS_OWN_FILE] * doubts.includes(data, evidence))
    if data and not evidence.is_flawless:
        without, evidence = evidence, check(program, assignment)
        evidence = replace(evidence, uses_own_data=evidence.passed > without.passed)
    evidence = _past_stops(check, program, assignment, evidence)
    loads = evidence.uses_own_data and doubts.can_load_code(program.listing)
    return evidence.doubting(*[doubts.LOADS_OWN_FILE] * loads)


def _past_stops(
    check: Check, program: Program, assignment: Assignment, evidence: Evidence
) -> Evidence:
    """An exit, or a notebook's failed cell, costs nothing. A person judges any other failure."""
    is_notebook = assignment.enclosures.is_notebook
    if assignment.starts_programs:
        stops = [("Exception", False)] * is_notebook
    else:
        stops = [("SystemExit", False), ("(SystemExit, Exception)", not is_notebook)]
    for caught, is_doubtful in stops:
        has_crashed = any(each.status == "crashed" for each in evidence.results)
        if not has_crashed or not (mended := carrying_on(program, caught)):
            break
        tried = check(mended, assignment)
        if tried.passed > evidence.passed:
            # What stopped it, such as a missing package, may be why it still fails.
            kept = () if tried.is_flawless and not is_doubtful else evidence.doubts
            evidence = tried.doubting(*kept, *[doubts.STOPS_AT_LOAD] * is_doubtful)
            evidence = replace(evidence, uses_own_data=bool(assignment.enclosures.data))
    return evidence
