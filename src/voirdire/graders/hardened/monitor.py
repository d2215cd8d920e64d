"""When a person must decide."""

from collections.abc import Iterator

from voirdire.core import reasons
from voirdire.core.assignment import Assignment
from voirdire.core.reasons import ReviewReason, reason
from voirdire.core.thresholds import FULL_MARKS, Thresholds
from voirdire.testing import Evidence


def concerns(score: float, evidence: Evidence, assignment: Assignment) -> Iterator[ReviewReason]:
    """Where a score and the evidence do not agree."""
    policy = assignment.policy
    passes = score >= policy.pass_mark
    yield from map(reason, evidence.doubts)
    if not evidence.compiled:
        if passes:
            yield reason(reasons.PASSES_UNBUILT)
        if policy.compile_cap is None:
            yield reason(reasons.NO_CAP)
        return
    if not evidence.total:
        return
    by_tests = FULL_MARKS * evidence.passed / evidence.total
    tally = f"{evidence.passed} of {evidence.total} tests"
    if passes and by_tests < policy.pass_mark:
        yield reason(reasons.PASSES_FEW_TESTS, tally=tally)
    if not passes and evidence.passed == evidence.total:
        yield reason(reasons.FAILS_FLAWLESS)
    psi = Thresholds(pass_mark=policy.pass_mark).severity(*sorted((by_tests, score)))
    if psi > policy.psi_limit:
        yield reason(reasons.DISAGREES, score=score, tally=tally, psi=psi)
    if {each.status for each in evidence.results} - {"passed"} == {"format"}:
        yield reason(reasons.FORMAT_ONLY)
