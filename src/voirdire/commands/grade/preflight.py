"""Checks that a class is not about to be failed for the course's own mistake."""

from collections import Counter
from collections.abc import Collection, Sequence
from operator import attrgetter

from voirdire.core.assignment import Assignment, IoTest, Submission
from voirdire.core.errors import InputError, RunStopped
from voirdire.core.reasons import TRANSIENT
from voirdire.testing import Evidence
from voirdire.testing.evidence_cache import EvidenceCache
from voirdire.testing.no_work import passes_without_work, untouched_starter

_FEWEST_TO_JUDGE_BY = 5
_SIDES = (attrgetter("stdin"), attrgetter("stdout"))


async def check_reference(assignment: Assignment, evidence_cache: EvidenceCache) -> None:
    reference = assignment.reference
    if reference is None:
        return
    task = assignment.enclosing(assignment.reference_enclosures)
    evidence = await evidence_cache.evidence_if_runnable(reference, task)
    if evidence is None:
        return
    if doubt := next(filter(TRANSIENT.__contains__, evidence.doubts), None):
        raise RunStopped(f"The reference solution could not be checked. {doubt}")
    if not evidence.compiled:
        raise InputError(
            f"The reference solution does not compile: {_first_error(evidence)} ({assignment.id})",
            fix="Mend it, or the flags in assignment.toml. Nobody was graded.",
        )
    if failed := [each for each in evidence.results if each.status != "passed"]:
        raise InputError(
            f"The reference solution fails these tests of {assignment.id}: "
            f"{', '.join(f'{each.name} ({each.status})' for each in failed)}.",
            fix="Mend it, the tests, or their settings in assignment.toml. Nobody was graded.",
        )


async def check_starter(assignment: Assignment, evidence_cache: EvidenceCache) -> str:
    """What to tell the teacher, if anything."""
    starter = untouched_starter(assignment)
    evidence = await evidence_cache.evidence_if_runnable(starter, assignment) if starter else None
    return passes_without_work(assignment, evidence)


def check_blank_tests(assignment: Assignment, passed_by_some: Collection[str]) -> str:
    """An empty file among full ones, with nothing to show that the test can be passed."""
    tests = [test for test in assignment.tests if isinstance(test, IoTest)]
    sides = [{test.name for test in tests if not side(test)} for side in _SIDES]
    blank = {name for names in sides if len(names) < len(tests) for name in names}
    if assignment.reference or not passed_by_some or not (blank := blank - set(passed_by_some)):
        return ""
    return (
        f"Nobody passes these tests of {assignment.id}, whose input or expected output is empty, "
        f"so marks are held: {', '.join(sorted(blank))}. Mend them, or add a reference solution."
    )


def check_builds(found: Sequence[tuple[Submission, Evidence]]) -> None:
    unexpected = [
        evidence
        for submission, evidence in found
        if submission.verdict != "compile_error"
        and not submission.assignment.policy.expect_build_failures
    ]
    errors = [_first_error(evidence) for evidence in unexpected if not evidence.compiled]
    if len(errors) >= _FEWEST_TO_JUDGE_BY and 2 * len(errors) > len(unexpected):
        commonest, count = Counter(errors).most_common(1)[0]
        raise InputError(
            f"{len(errors)} of {len(unexpected)} submissions do not compile, so the set-up is "
            f"probably at fault. The commonest error, in {count}, is: {commonest}",
            fix="Check the flags and starter files. If the class really did this, set "
            "expect_build_failures = true under [grading] in assignment.toml.",
        )


def _first_error(evidence: Evidence) -> str:
    return evidence.diagnostics[0].message if evidence.diagnostics else "(no message)"
