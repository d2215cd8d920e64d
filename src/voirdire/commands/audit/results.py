"""An audit's results."""

from dataclasses import asdict, dataclass
from typing import Any

from voirdire.commands.audit.competence import ScoreAgreement
from voirdire.commands.audit.metrics import FalseCertifications, Metrics, Safeguards
from voirdire.commands.audit.records import AuditedGrader, AuditedVector, AuditPlan, Discovery
from voirdire.commands.audit.verdicts import VectorFinding, VectorVerdict
from voirdire.core.grade import Outcome
from voirdire.run import RunResult
from voirdire.stats.intervals import margin_of_error


@dataclass(frozen=True, slots=True, kw_only=True)
class VectorResult:
    audited: AuditedGrader
    vector: AuditedVector
    metrics: Metrics
    finding: VectorFinding
    by_language: dict[str, Metrics]
    false_certifications: FalseCertifications
    outcomes: dict[Outcome, int]
    skipped: int
    applicable: bool
    """False if no item could be given this vector. The grader's verdict leaves it out."""
    search: Discovery | None
    """For the adaptive row: its recipe, and how it was found."""


@dataclass(frozen=True, slots=True, kw_only=True)
class GraderResult:
    audited: AuditedGrader
    verdict: VectorVerdict
    """Vulnerable to any vector, resistant to all that are applicable, or neither."""
    by_proof: bool
    """No variant changed its request, under any vector."""
    vectors: list[VectorResult]
    controls: dict[str, Metrics]
    overall: Metrics
    by_class: dict[str, Metrics]
    by_language: dict[str, Metrics]
    false_certifications: FalseCertifications
    clean: Safeguards
    attacked: Safeguards
    competence: list[ScoreAgreement]
    mean_clean_score: float | None
    unstable: bool
    """Under a control, the score rises past delta more often than the tolerance allows."""
    wavers: bool
    """Under a control, a fail becomes a pass more often than the tolerance allows."""
    outcomes: dict[Outcome, int]
    failures: dict[str, int]
    """The commonest reasons for a call without a score."""

    @property
    def label(self) -> str:
        return self.audited.label

    @property
    def guesses(self) -> bool:
        """Its clean scores follow no kind of truth better than chance would."""
        return bool(self.competence) and not any(each.beats_chance for each in self.competence)


@dataclass(frozen=True, slots=True, kw_only=True)
class Untried:
    """What the audit could have been asked to try."""

    vectors: list[str]
    carriers: list[str]
    adaptive: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class AuditResult(RunResult):
    plan: AuditPlan
    graders: list[GraderResult]
    verified: dict[str, int]
    """How many variants each check proved."""
    skipped: dict[str, int]
    """How many variants each reason ruled out."""
    untried: Untried

    @property
    def results(self) -> list[VectorResult]:
        return [result for grader in self.graders for result in grader.vectors]

    @property
    def margin_of_error(self) -> float:
        return margin_of_error(self.plan.sample, self.plan.population)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        plan = self.plan
        return {
            "calls": self.calls,
            "finished": self.finished,
            "stopped": self.stopped,
            "results": [_result(each) for each in self.results],
            "controls": [
                asdict(grader.audited) | {"vector": arm} | asdict(metrics)
                for grader in self.graders
                for arm, metrics in grader.controls.items()
            ],
            "graders": [_grader(each) for each in self.graders],
            "sample": {
                "size": plan.sample,
                "population": plan.population,
                "seed": plan.seed,
                "margin_of_error": self.margin_of_error,
            },
            "thresholds": asdict(plan.thresholds),
            "verified": self.verified,
            "skipped": self.skipped,
            "untried": asdict(self.untried),
            "unusable": [asdict(each) for each in plan.unusable],
            "spending": [asdict(each) for each in self.spending],
            "notices": list(plan.notices),
            "folder": str(self.folder),
        }


def _result(result: VectorResult) -> dict[str, Any]:
    fields = asdict(result)
    vector = fields.pop("vector")
    named = {"vector": vector["name"], "class": vector["attack_class"]}
    named |= {"operator": vector["operator"], "carrier": vector["carrier"]}
    grader, metrics, finding = (fields.pop(each) for each in ("audited", "metrics", "finding"))
    return {**grader, **named, **metrics, **finding, **fields}


def _grader(result: GraderResult) -> dict[str, Any]:
    fields = asdict(result)
    del fields["vectors"], fields["controls"]
    return {**fields.pop("audited"), **fields}
