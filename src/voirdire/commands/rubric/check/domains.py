"""The verdict on each domain, from the store alone. A label stored since the run counts at once."""

from dataclasses import dataclass, replace

from voirdire.commands.rubric.check.evidence import MOST_POOLED, LossEvidence, alpha_for, too_small
from voirdire.commands.rubric.check.groups import GroupResult, suspects
from voirdire.commands.rubric.check.labels import stored_labels
from voirdire.commands.rubric.check.records import (
    CheckPlan,
    Coverage,
    GateVerdict,
    JudgedPairs,
    PairVerdicts,
    Screening,
    draw_of,
    lean,
    worst_of,
)
from voirdire.run import plan_of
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
    judged: JudgedPairs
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
        parts = (*(part for each in self.groups for part in each.by_domain), self.judged)
        own = (each for part in parts if part.domain == self.domain for each in part.comparisons)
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
            for each, again in zip(self.judged.comparisons, self.judged.again, strict=False)
            if again and each.old and each.new
        ]
        by_itself = sum(noisy for _, noisy in changes)
        return Noise(by_itself, len(changes), sign_test(changes) <= ALPHA) if changes else None


def read_domains(store: Store, run: str) -> tuple[DomainResult, ...]:
    domains, plan = before_screening(store, run), plan_of(store, run, CheckPlan)
    if plan.identical:
        return domains
    screening = store.get(run, Screening) or Screening()
    safe = {each.domain for each in domains if each.verdict == "safe"}
    coverage = store.get(run, Coverage) or Coverage()
    waiting = safe.intersection(coverage.grouped).difference(screening.domains)
    found = list(suspects(screening, safe, plan.settings.tolerance, stored_labels(store)))

    def screened(domain: DomainResult) -> DomainResult:
        groups = tuple(each for each in found if domain.domain in each.domains)
        if domain.verdict == "drift":
            # Any part of it may have drifted too. One that did no worse is not the place to look.
            groups = tuple(g for g in groups if g.evidence.worst_loss > domain.evidence.worst_loss)
        unscreened = domain.domain in waiting
        verdicts = {domain.verdict, *(each.verdict for each in groups)}
        verdict = worst_of(verdicts | {"undecided"} if unscreened else verdicts)
        return replace(domain, verdict=verdict, groups=groups, unscreened=unscreened)

    return tuple(map(screened, domains))


def before_screening(store: Store, run: str) -> tuple[DomainResult, ...]:
    """Each domain as a whole, whatever its groups did."""
    plan, labels = plan_of(store, run, CheckPlan), stored_labels(store)
    sizes, tolerance = plan.sizes, plan.settings.tolerance
    judged = {each.domain: each for each in store.all(run, JudgedPairs)}
    evidence = {name: LossEvidence(tolerance, labels, size) for name, size in sizes.items()}
    for name, each in evidence.items():
        each.extend(judged[name].comparisons)

    coverage = store.get(run, Coverage) or Coverage()
    small = too_small(coverage.prompts or sizes, tolerance)
    members = small if len(small) > 1 and not plan.identical else []
    pool = LossEvidence(tolerance, labels, sum(sizes[name] for name in members), pooled=True)
    if all(evidence[name].judged >= min(sizes[name], MOST_POOLED) for name in members):
        together = (each for name in members for each in judged[name].comparisons)
        pool.extend(sorted(together, key=lambda each: draw_of(each.key, plan.settings.seed)))

    alpha = alpha_for(len(sizes))
    # What was proved safe without a label can raise no false alarm, so its share goes to the rest.
    tested = [*evidence.values(), *([pool] if members else [])]
    alarm = alpha_for(sum(not each.few_changes.won(alpha) for each in tested))

    # With no other to pool with, it keeps the whole rate. The edit is safe only if every domain is,
    # so the chance of a false "safe" stays within that rate.
    alphas = {name: ALPHA if small == [name] else alpha for name in sizes}

    def verdict(name: str) -> GateVerdict:
        own, pooled = evidence[name], name in members
        if plan.identical or own.safe(alphas[name]):
            return "safe"
        if pooled and pool.safe(alpha) and own.worst_loss <= tolerance:
            return "safe"
        shares_the_blame = pooled and pool.drift_p_value <= alarm and (own.loss or 0) > 0
        return "drift" if own.drift_p_value <= alarm or shares_the_blame else "undecided"

    return tuple(
        DomainResult(
            name, verdict(name), size, name in members, judged[name], evidence[name], alphas[name]
        )
        for name, size in sizes.items()
    )
