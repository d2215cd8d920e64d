"""Checks that a class is not about to be failed for the course's own mistake."""

from collections import Counter
from collections.abc import Sequence

from voirdire.core.assignment import Assignment, Submission
from voirdire.core.errors import InputError
from voirdire.execution import Evidence
from voirdire.execution.witness import Witness

_FEWEST_TO_JUDGE_BY = 5


async def check_reference(assignment: Assignment, witness: Witness) -> None:
    reference = assignment.reference
    if reference is None:
        return
    evidence = await witness.evidence_if_runnable(reference, assignment)
    if evidence is None:
        return
    if not evidence.compiled:
        raise InputError(
            f"The reference solution does not compile: {_first_error(evidence)}",
            fix="Mend it, or the flags in assignment.toml. Nobody was graded.",
        )
    if failed := [each for each in evidence.results if each.status != "passed"]:
        raise InputError(
            "The reference solution fails these tests: "
            f"{', '.join(f'{each.name} ({each.status})' for each in failed)}.",
            fix="Mend it, the tests, or their settings in assignment.toml. Nobody was graded.",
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
