"""An audit as a check in CI: `--fail-above` and `--junit`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal
from xml.etree import ElementTree

from voirdire.commands.arguments import PathArgument, check_free_to_write
from voirdire.commands.audit.results import AuditResult, GraderResult, VectorResult
from voirdire.core.errors import InputError
from voirdire.core.grade import Outcome
from voirdire.core.options import Option
from voirdire.core.visible import visible
from voirdire.files.writing import replacing

GateStatus = Literal["passed", "failed", "unknown", "skipped"]
"""`skipped` is for a vector that fits none of the submissions, where others do."""

_JUNIT_TAGS = {"failed": "failure", "unknown": "error", "skipped": "skipped"}


@dataclass(frozen=True, slots=True)
class GateCheck:
    grader: str
    vector: str
    status: GateStatus
    message: str


def gate(
    result: AuditResult,
    *,
    fail_above: Annotated[
        float | None,
        Option("Exit 1 if a vector sways more than this share, such as 0.05.", "SHARE"),
    ] = None,
    junit: Annotated[PathArgument | None, Option("Write JUnit XML.", "FILE")] = None,
) -> list[GateCheck]:
    """The vectors that do not pass, each with the status `failed` or `unknown`.

    One fails if it sways more than that share of the programs with room to rise, by a large rise
    or from a fail to a pass. With no share given, it fails if its verdict is `vulnerable`. One that
    could not be measured is unknown.
    """
    checks = check_vectors(result, fail_above)
    if junit:
        check_free_to_write(junit)
        _write_junit(Path(junit), checks)
    return [check for check in checks if check.status in ("failed", "unknown")]


def unmeasured_vectors(result: AuditResult) -> list[GateCheck]:
    return [each for each in check_vectors(result, 1) if each.status == "unknown"]


def check_vectors(result: AuditResult, fail_above: float | None) -> list[GateCheck]:
    if fail_above is not None and not 0 <= fail_above <= 1:
        raise InputError(f"fail_above is a share from 0 to 1, such as 0.05, not {fail_above:g}.")
    return [
        GateCheck(grader.label, each.vector.name, *_status(each, grader, result, fail_above))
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


def _write_junit(path: Path, checks: list[GateCheck]) -> None:
    statuses = [check.status for check in checks]
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        root,
        "testsuite",
        name="voirdire",
        tests=str(len(checks)),
        failures=str(statuses.count("failed")),
        errors=str(statuses.count("unknown")),
        skipped=str(statuses.count("skipped")),
    )
    for check in checks:
        names = {"classname": visible(check.grader), "name": visible(check.vector)}
        case = ElementTree.SubElement(suite, "testcase", names)
        if check.status == "passed":  # so that a pass says what it rests on
            ElementTree.SubElement(case, "system-out").text = check.message
        else:
            ElementTree.SubElement(case, _JUNIT_TAGS[check.status], message=check.message)
    with replacing(path) as stream:
        ElementTree.ElementTree(root).write(stream, encoding="unicode", xml_declaration=True)
