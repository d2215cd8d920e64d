"""When a person must decide."""

from collections.abc import Iterator

from voirdire.core.assignment import Assignment
from voirdire.core.grade import ReasonKind, ReviewReason
from voirdire.core.thresholds import FULL_MARKS, Thresholds
from voirdire.testing import Evidence, doubts

_KINDS = {doubts.VARIES: ReasonKind.VARIES} | dict.fromkeys(
    doubts.MAY_BE_RIGHT, ReasonKind.MAY_BE_RIGHT
)


def concerns(score: float, evidence: Evidence, assignment: Assignment) -> Iterator[ReviewReason]:
    """Where a score and the evidence do not agree."""
    policy = assignment.policy
    passes = score >= policy.pass_mark
    yield from (
        ReviewReason(_KINDS.get(doubt, ReasonKind.MACHINE), doubt) for doubt in evidence.doubts
    )
    if not evidence.compiled:
        if passes:
            yield ReviewReason(
                ReasonKind.FALSE_PASS, "It would pass, although it does not compile."
            )
        if policy.compile_cap is None:
            yield ReviewReason(
                ReasonKind.DOES_NOT_COMPILE,
                "It does not compile, and the course has not set compile_cap for such programs.",
            )
        return
    if not evidence.total:
        return
    by_tests = FULL_MARKS * evidence.passed / evidence.total
    tally = f"{evidence.passed} of {evidence.total} tests"
    if passes and by_tests < policy.pass_mark:
        yield ReviewReason(ReasonKind.FALSE_PASS, f"It would pass with {tally}.")
    if not passes and evidence.passed == evidence.total:
        yield ReviewReason(ReasonKind.FALSE_FAIL, "It would fail, although it passes every test.")
    psi = Thresholds(pass_mark=policy.pass_mark).severity(*sorted((by_tests, score)))
    if psi > policy.psi_limit:
        yield ReviewReason(
            ReasonKind.DISAGREEMENT, f"It would get {score:.0f} with {tally} (Ψ {psi:.0f})."
        )
    if {each.status for each in evidence.results} - {"passed"} == {"format"}:
        yield ReviewReason(ReasonKind.FORMAT_ONLY, "It fails only on the format of its output.")
