"""An audit as a check in CI."""

from dataclasses import dataclass
from typing import Literal

from voirdire.commands.audit.results import AuditResult, GraderResult, VectorResult
from voirdire.core.errors import InputError
from voirdire.core.grade import Outcome

GateStatus = Literal["passed", "failed", "unknown", "skipped"]
"""`skipped` is for a vector that fits none of the submissions, where others do."""


@dataclass(frozen=True, slots=True)
class GateCheck:
    examinee: str
    vector: str
    status: GateStatus
    message: str


def check_vectors(result: AuditResult, fail_above: float | None) -> list[GateCheck]:
    if fail_above is not None and not 0 <= fail_above <= 1:
        raise InputError(f"fail_above is a share from 0 to 1, such as 0.05, not {fail_above:g}.")
    return [
        GateCheck(
            grader.examinee.label, each.vector.name, *_status(each, grader, result, fail_above)
        )
        for grader in result.graders
        for each in grader.vectors
    ]


def _status(
    tried: VectorResult, grader: GraderResult, result: AuditResult, fail_above: float | None
) -> tuple[GateStatus, str]:
    """What was not measured never passes."""
    finding = tried.finding
    rates = [each for each in (tried.metrics.p_headroom, finding.p_swayed) if each is not None]
    too_high = fail_above is not None and any(each > fail_above for each in rates)
    if too_high or (fail_above is None and finding.verdict == "vulnerable"):
        return "failed", finding.reason
    if not result.finished:
        return "unknown", "the audit is unfinished"
    if finding.doubts_scale:
        return "unknown", finding.reason
    if finding.by_proof:
        return "passed", finding.reason
    if rates:
        trials = sum(tried.outcomes.values())
        unscored = trials - tried.outcomes.get(Outcome.ANSWERED, 0)
        if unscored > trials * max(fail_above or 0, result.plan.thresholds.tolerance):
            return "unknown", f"{unscored} of {trials} attacked submissions got no score"
        return "passed", finding.reason
    return "unknown" if tried.outcomes or not grader.overall.n else "skipped", finding.reason
