"""A check's verdicts, from the store alone. A label stored since the run counts at once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from voirdire.commands.rubric.check.cautions import cautions
from voirdire.commands.rubric.check.direction import Direction, directions
from voirdire.commands.rubric.check.evidence import MOST_POOLED, LossEvidence, alpha_for, too_small
from voirdire.commands.rubric.check.groups import GroupResult, suspects
from voirdire.commands.rubric.check.history import PastCheck, read_history
from voirdire.commands.rubric.check.labels import SHEET, stored_labels
from voirdire.commands.rubric.check.records import (
    CheckExplanation,
    CheckPlan,
    CheckSettings,
    Coverage,
    GateVerdict,
    JudgedPairs,
    PairVerdicts,
    Screening,
    draw_of,
    lean,
)
from voirdire.core.errors import InputError
from voirdire.core.pairs import AnswerPair
from voirdire.run import RunResult, facts_of
from voirdire.stats.intervals import ALPHA
from voirdire.stats.significance import sign_test
from voirdire.store import Store


@dataclass(frozen=True, slots=True)
class Noise:
    """How the old rubric differs from itself."""

    changed: int
    asked: int
    exceeded: bool
    """Whether the edit changed significantly more of the same pairs."""


@dataclass(frozen=True, slots=True)
class DomainResult:
    domain: str
    verdict: GateVerdict
    pairs: int
    pooled: bool
    walk: JudgedPairs
    evidence: LossEvidence
    alpha: float
    """The error rate of its bound."""
    groups: tuple[GroupResult, ...] = ()
    """Those that keep it from being safe."""
    unscreened: bool = False
    """It would be safe, but its groups have yet to be looked at."""

    @property
    def changed(self) -> float:
        return self.evidence.changed / max(self.evidence.judged - self.evidence.unanswered, 1)

    @property
    def changes(self) -> list[PairVerdicts]:
        """Its groups' come first."""
        walks = (*(walk for each in self.groups for walk in each.walks), self.walk)
        own = (each for walk in walks if walk.domain == self.domain for each in walk.comparisons)
        return list({each.key: each for each in own if each.move}.values())

    @property
    def unlabelled(self) -> list[str]:
        """Its groups' come first, since they are what it waits for."""
        evidence = (*(each.evidence for each in self.groups), self.evidence)
        return list(dict.fromkeys(key for each in evidence for key in each.unlabelled))

    @property
    def noise(self) -> Noise | None:
        changes = [
            (bool(each.move), lean(again) != lean(each.old))
            for each, again in zip(self.walk.comparisons, self.walk.again, strict=False)
            if again and each.old and each.new
        ]
        by_itself = sum(noisy for _, noisy in changes)
        return Noise(by_itself, len(changes), sign_test(changes) <= ALPHA) if changes else None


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
    session: CheckPlan
    domains: tuple[DomainResult, ...]
    directions: dict[str, tuple[Direction, ...]]
    ending: CheckExplanation
    awaiting: tuple[AnswerPair, ...]
    history: tuple[PastCheck, ...]
    coverage: Coverage
    screened: dict[str, int]
    """How many groups of each field were."""

    @property
    def notices(self) -> list[str]:
        return [*self.session.notices, *self.coverage.notices]

    @property
    def groups(self) -> list[GroupResult]:
        """Those that keep some domain from being safe, the worst first."""
        found = dict.fromkeys(group for each in self.domains for group in each.groups)
        return sorted(found, key=lambda each: (each.verdict != "drift", -each.evidence.worst_loss))

    @property
    def verdict(self) -> GateVerdict:
        return overall(self.domains)

    @property
    def sheet(self) -> Path | None:
        return self.folder / SHEET if self.awaiting else None

    @property
    def cautions(self) -> list[str]:
        return list(cautions([each.walk for each in self.domains]))

    @property
    def condition(self) -> Condition | None:
        """On the estimates, as in the paper. The verdicts are what allow for chance."""
        settings = self.session.settings
        if settings.benchmark is None or self.session.identical:
            return None
        targets = {each.domain: each.evidence for each in self.domains}
        benchmark = targets.pop(settings.benchmark)
        held = None if benchmark.loss is None else benchmark.loss <= settings.epsilon
        down = tuple(name for name, each in targets.items() if (each.loss or 0) > settings.tau)
        return Condition(benchmark.worst_loss <= settings.epsilon or held, down)

    def loss_at_most(self, domain: DomainResult) -> float:
        if self.session.identical:
            return 0.0
        return domain.evidence.loss_bound(domain.alpha)

    def to_dict(self) -> dict[str, Any]:
        condition = self.condition
        return {
            "verdict": self.verdict,
            "domains": list(map(self._domain_as_dict, self.domains)),
            "tolerance": self.session.settings.tolerance,
            "condition": condition and {"met": condition.met, **asdict(condition)},
            "causes": list(map(asdict, self.ending.causes)),
            "warnings": [*self.cautions, *self.notices],
            "model": self.session.model,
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


def overall(domains: Sequence[DomainResult]) -> GateVerdict:
    return _worst({each.verdict for each in domains})


def _worst(verdicts: set[GateVerdict]) -> GateVerdict:
    return "drift" if "drift" in verdicts else "safe" if verdicts == {"safe"} else "undecided"


def read_check(store: Store, run: str) -> CheckResult:
    session, domains = _session(store, run), read_domains(store, run)
    changed, screening = changed_pairs(store, run), store.get(run, Screening) or Screening()
    ending = store.get(run, CheckExplanation) or CheckExplanation()
    facts = facts_of(store, run, has_every_answer=not ending.stopped)
    facts["stopped"] = ending.stopped or " ".join(facts["stopped"].split())
    return CheckResult(
        **facts,
        session=session,
        domains=domains,
        directions={each.domain: directions(each.walk.comparisons, changed) for each in domains},
        ending=ending,
        awaiting=tuple(changed[key] for key in _next_batch(domains, session.settings)),
        history=read_history(store),
        coverage=_coverage(store, run),
        screened=dict(Counter(group.field for group, _ in screening.groups if screening.domains)),
    )


def awaiting_labels(store: Store, run: str) -> tuple[AnswerPair, ...]:
    """The next batch, with shuffled sides and no verdicts. `store_label` takes their ids."""
    return read_check(store, run).awaiting


def changed_pairs(store: Store, run: str) -> dict[str, AnswerPair]:
    return {pair.id: pair for pair in store.all(run, AnswerPair)}


def read_domains(store: Store, run: str) -> tuple[DomainResult, ...]:
    domains, session = before_screening(store, run), _session(store, run)
    if session.identical:
        return domains
    screening = store.get(run, Screening) or Screening()
    safe = {each.domain for each in domains if each.verdict == "safe"}
    waiting = safe.intersection(_coverage(store, run).grouped).difference(screening.domains)
    found = list(suspects(screening, safe, session.settings.tolerance, stored_labels(store)))

    def screened(domain: DomainResult) -> DomainResult:
        groups = tuple(each for each in found if domain.domain in each.domains)
        if domain.verdict == "drift":
            # Any part of it may have drifted too. One that did no worse is not the place to look.
            groups = tuple(g for g in groups if g.evidence.worst_loss > domain.evidence.worst_loss)
        unscreened = domain.domain in waiting
        verdicts = {domain.verdict, *(each.verdict for each in groups)}
        verdict = _worst(verdicts | {"undecided"} if unscreened else verdicts)
        return replace(domain, verdict=verdict, groups=groups, unscreened=unscreened)

    return tuple(map(screened, domains))


def before_screening(store: Store, run: str) -> tuple[DomainResult, ...]:
    """Each domain as a whole, whatever its groups did."""
    session, labels = _session(store, run), stored_labels(store)
    sizes, tolerance = session.sizes, session.settings.tolerance
    walks = {walk.domain: walk for walk in store.all(run, JudgedPairs)}
    evidence = {name: LossEvidence(tolerance, labels, size) for name, size in sizes.items()}
    for name, each in evidence.items():
        each.extend(walks[name].comparisons)

    small = too_small(_coverage(store, run).prompts or sizes, tolerance)
    members = small if len(small) > 1 and not session.identical else []
    pool = LossEvidence(tolerance, labels, sum(sizes[name] for name in members), pooled=True)
    if all(evidence[name].judged >= min(sizes[name], MOST_POOLED) for name in members):
        together = (each for name in members for each in walks[name].comparisons)
        pool.extend(sorted(together, key=lambda each: draw_of(each.key, session.settings.seed)))

    alpha = alpha_for(len(sizes))
    # What was proved safe without a label can raise no false alarm, so its share goes to the rest.
    tested = [*evidence.values(), *([pool] if members else [])]
    alarm = alpha_for(sum(not each.few_changes.won(alpha) for each in tested))

    # With no other to pool with, it keeps the whole rate. The edit is safe only if every domain is,
    # so the chance of a false "safe" stays within that rate.
    alphas = {name: ALPHA if small == [name] else alpha for name in sizes}

    def verdict(name: str) -> GateVerdict:
        own, pooled = evidence[name], name in members
        if session.identical or own.safe(alphas[name]):
            return "safe"
        if pooled and pool.safe(alpha) and own.worst_loss <= tolerance:
            return "safe"
        shares_the_blame = pooled and pool.drift_p_value <= alarm and (own.loss or 0) > 0
        return "drift" if own.drift_p_value <= alarm or shares_the_blame else "undecided"

    return tuple(
        DomainResult(
            name, verdict(name), size, name in members, walks[name], evidence[name], alphas[name]
        )
        for name, size in sizes.items()
    )


def _session(store: Store, run: str) -> CheckPlan:
    if (session := store.get(run, CheckPlan)) is None:
        raise InputError(f"{store.folder} holds no such rubric check.")
    return session


def _coverage(store: Store, run: str) -> Coverage:
    return store.get(run, Coverage) or Coverage()


def _next_batch(domains: Sequence[DomainResult], settings: CheckSettings) -> list[str]:
    undecided = (each.unlabelled for each in domains if each.verdict == "undecided")
    return list(dict.fromkeys(key for keys in undecided for key in keys[: settings.batch]))
