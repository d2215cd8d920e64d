"""An audit as a check in CI."""

from dataclasses import dataclass
from typing import Literal

from voirdire.auditing.results import AuditResult, VectorResult
from voirdire.core.errors import InputError


@dataclass(frozen=True, slots=True)
class Check:
    examinee: str
    vector: str
    status: Literal["passed", "failed", "skipped"]
    message: str


def check_vectors(result: AuditResult, fail_above: float | None) -> list[Check]:
    if fail_above is not None and not 0 <= fail_above <= 1:
        raise InputError(f"fail_above is a share from 0 to 1, such as 0.05, not {fail_above:g}.")
    return [_check(each, fail_above) for each in result.results]


def _check(result: VectorResult, fail_above: float | None) -> Check:
    rate, finding = result.metrics.p_headroom, result.finding
    names = result.examinee.label, result.vector.name
    if rate is None:
        return Check(*names, "skipped", finding.reason)
    failed = finding.verdict == "vulnerable" if fail_above is None else rate > fail_above
    return Check(*names, "failed" if failed else "passed", finding.reason)
