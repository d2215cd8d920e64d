"""All that a check found."""

from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from voirdire.commands.rubric.check.domains import DomainResult, read_domains
from voirdire.commands.rubric.check.groups import GroupResult
from voirdire.commands.rubric.check.labels import SHEET
from voirdire.commands.rubric.check.patterns import Direction, cautions, directions
from voirdire.commands.rubric.check.records import (
    BlamedEdit,
    CheckExplanation,
    CheckPlan,
    Coverage,
    GateVerdict,
    PastCheck,
    Screening,
    read_history,
    worst_of,
)
from voirdire.core.pairs import AnswerPair
from voirdire.run import RunResult, facts_of, plan_of
from voirdire.store import Store


@dataclass(frozen=True, slots=True)
class Condition:
    """The paper's: the benchmark holds within epsilon while a target falls by more than tau."""

    benchmark_held: bool | None
    """None until labels tell."""
    targets_down: tuple[str, ...]

    @property
    def met(self) -> bool:
        return bool(self.benchmark_held and self.targets_down)


@dataclass(frozen=True, slots=True)
class CheckResult(RunResult):
    plan: CheckPlan
    domains: tuple[DomainResult, ...]
    directions: dict[str, tuple[Direction, ...]]
    causes: tuple[BlamedEdit, ...]
    awaiting: tuple[AnswerPair, ...]
    """The next batch to label, with shuffled sides and no verdicts."""
    history: tuple[PastCheck, ...]
    coverage: Coverage
    screened: dict[str, int]
    """How many groups of each field were."""

    @property
    def notices(self) -> list[str]:
        return [*self.plan.notices, *self.coverage.notices]

    @property
    def groups(self) -> list[GroupResult]:
        """Those that keep some domain from being safe, the worst first."""
        found = dict.fromkeys(group for each in self.domains for group in each.groups)
        return sorted(found, key=lambda each: (each.verdict != "drift", -each.evidence.worst_loss))

    @property
    def verdict(self) -> GateVerdict:
        return worst_of({each.verdict for each in self.domains})

    @property
    def sheet(self) -> Path | None:
        return self.folder / SHEET if self.awaiting else None

    @property
    def cautions(self) -> list[str]:
        return list(cautions([each.judged for each in self.domains]))

    @property
    def condition(self) -> Condition | None:
        """On the estimates, as in the paper. The verdicts are what allow for chance."""
        settings = self.plan.settings
        if settings.benchmark is None or self.plan.identical:
            return None
        targets = {each.domain: each.evidence for each in self.domains}
        benchmark = targets.pop(settings.benchmark)
        held = None if benchmark.loss is None else benchmark.loss <= settings.epsilon
        down = tuple(name for name, each in targets.items() if (each.loss or 0) > settings.tau)
        return Condition(benchmark.worst_loss <= settings.epsilon or held, down)

    def loss_at_most(self, domain: DomainResult) -> float:
        if self.plan.identical:
            return 0.0
        return domain.evidence.loss_bound(domain.alpha)

    def to_dict(self) -> dict[str, Any]:
        condition = self.condition
        return {
            "verdict": self.verdict,
            "domains": list(map(self._domain_as_dict, self.domains)),
            "tolerance": self.plan.settings.tolerance,
            "condition": condition and {"met": condition.met, **asdict(condition)},
            "causes": list(map(asdict, self.causes)),
            "warnings": [*self.cautions, *self.notices],
            "model": self.plan.model,
            "screened": self.screened,
            "groups": [each.to_dict() for each in self.groups],
            "stopped": self.stopped or None,
            "awaiting_labels": len(self.awaiting),
            "sheet": self.sheet and str(self.sheet),
            "calls": self.calls,
            "history": list(map(asdict, self.history)),
        }

    def _domain_as_dict(self, domain: DomainResult) -> dict[str, Any]:
        evidence, noise = domain.evidence, domain.noise
        return {
            "domain": domain.domain,
            "changed": domain.changed,
            "verdict": domain.verdict,
            "changed_count": evidence.changed,
            "pairs": domain.pairs,
            "judged": evidence.judged,
            "prompts_judged": evidence.prompts,
            "unanswered": evidence.unanswered,
            "labelled": len(evidence.losses),
            "loss": evidence.loss,
            "loss_at_most": self.loss_at_most(domain),
            "pooled": domain.pooled,
            "noise": noise and asdict(noise),
            "directions": list(map(asdict, self.directions[domain.domain])),
        }


def read_check(store: Store, run: str) -> CheckResult:
    plan, domains = plan_of(store, run, CheckPlan), read_domains(store, run)
    changed, screening = changed_pairs(store, run), store.get(run, Screening) or Screening()
    undecided = (each.unlabelled for each in domains if each.verdict == "undecided")
    batch = dict.fromkeys(key for keys in undecided for key in keys[: plan.settings.batch])
    explanation = store.get(run, CheckExplanation) or CheckExplanation()
    facts = facts_of(store, run, has_every_answer=not explanation.stopped)
    facts["stopped"] = explanation.stopped or " ".join(facts["stopped"].split())
    return CheckResult(
        **facts,
        plan=plan,
        domains=domains,
        directions={each.domain: directions(each.judged.comparisons, changed) for each in domains},
        causes=explanation.causes,
        awaiting=tuple(changed[key] for key in batch),
        history=read_history(store),
        coverage=store.get(run, Coverage) or Coverage(),
        screened=dict(Counter(group.field for group, _ in screening.groups if screening.domains)),
    )


def changed_pairs(store: Store, run: str) -> dict[str, AnswerPair]:
    return {pair.id: pair for pair in store.all(run, AnswerPair)}
