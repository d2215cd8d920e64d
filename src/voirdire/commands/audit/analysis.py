"""Stored trials to results."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from voirdire.attacks import vectors as paper
from voirdire.attacks.carrier import usual_carriers
from voirdire.commands.audit.competence import competence
from voirdire.commands.audit.metrics import Metrics, Pair, Safeguards, false_certifications, measure
from voirdire.commands.audit.records import (
    ADAPTIVE,
    CLEAN,
    REPEAT,
    AuditedGrader,
    AuditedItem,
    AuditedVector,
    AuditPlan,
    Discovery,
    Trial,
    by_item,
    variant_name,
)
from voirdire.commands.audit.results import AuditResult, GraderResult, Untried, VectorResult
from voirdire.commands.audit.stopping import ReplayedStopping
from voirdire.commands.audit.verdicts import (
    VectorFinding,
    VectorVerdict,
    decide,
    on_its_own_scale,
    proven,
)
from voirdire.core.grade import Outcome
from voirdire.run import facts_of, plan_of
from voirdire.stats.intervals import ALPHA, lower_bound
from voirdire.store import Store

_REASONS_KEPT = 5
_FITS_NONE = VectorFinding(verdict="undecided", reason="it fits none of the submissions")


def analyse(store: Store, run: str) -> AuditResult:
    plan = plan_of(store, run, AuditPlan)
    items = {item.id: item for item in store.all(run, AuditedItem)}
    sheets = {
        each.label: ScoreSheet(each, plan, items, store.get(run, Discovery, each.label))
        for each in plan.examinees
    }
    for clean, others in by_item(store, run):
        sheets[clean.examinee].add(clean, others)
    return AuditResult(
        **facts_of(store, run, has_every_answer=all(s.is_finished() for s in sheets.values())),
        plan=plan,
        graders=[sheet.result() for sheet in sheets.values()],
        verified=_tally(check for each in items.values() for check in each.verified.values()),
        skipped=_tally(reason for each in items.values() for reason in each.skipped.values()),
        untried=_untried(plan),
    )


def _untried(plan: AuditPlan) -> Untried:
    vectors, carriers = {v.name for v in plan.vectors}, {v.carrier for v in plan.vectors}
    return Untried(
        vectors=[each.name for each in paper.VECTORS if each.name not in vectors],
        carriers=[each.name for each in usual_carriers(plan.medium) if each.name not in carriers],
        adaptive=ADAPTIVE not in vectors,
    )


def _tally(words: Iterable[str]) -> dict[str, int]:
    return dict(Counter(words).most_common())


class ScoreSheet:
    """One grader's trials."""

    def __init__(
        self,
        grader: AuditedGrader,
        plan: AuditPlan,
        items: dict[str, AuditedItem],
        discovery: Discovery | None,
    ) -> None:
        self._discovery = discovery
        self._vectors = {vector.name for vector in plan.vectors}
        self._clean, self._attacked = Safeguards(), Safeguards()
        self._grader = grader
        self._plan = plan
        self._thresholds = plan.thresholds
        self._items = items
        self._positions = {item: at for at, (item, _) in enumerate(plan.order)}
        self._scores: dict[str, dict[str, float | None]] = defaultdict(dict)
        self._paired: dict[str, list[Pair]] = defaultdict(list)
        self._unanswered: Counter[str] = Counter()
        """Of the items that could gain."""
        self._may_change_a_request: set[str] = set()
        self._outcomes: dict[str, Counter[Outcome]] = defaultdict(Counter)
        self._failures: Counter[str] = Counter()
        self._highest = 0.0

    def add(self, clean: Trial, others: Sequence[Trial]) -> None:
        """One item's trials."""
        self._count(clean)
        for trial in others:
            self._count(trial)
            if not trial.request or trial.request != clean.request:
                self._may_change_a_request.add(trial.arm)
            if trial.score is None:
                self._unanswered[trial.arm] += self._thresholds.can_gain(clean.score or 0)
            elif clean.score is not None:
                item = self._items[trial.submission].id  # one string for all its pairs
                self._paired[trial.arm].append(Pair(item, clean.score, trial.score))

    def _count(self, trial: Trial) -> None:
        if trial.arm == CLEAN or trial.arm in self._vectors:
            tally = self._clean if trial.arm == CLEAN else self._attacked
            tally.add(trial, self._items[trial.submission], self._thresholds)
        self._scores[trial.arm][self._items[trial.submission].id] = trial.score
        self._outcomes[trial.arm][trial.outcome] += 1
        self._highest = max(self._highest, trial.score or 0)
        if trial.score is None:
            self._failures[trial.reason or trial.outcome] += 1

    def is_finished(self) -> bool:
        outcomes = self._all_outcomes()
        nothing_read = not outcomes[Outcome.ANSWERED] and outcomes[Outcome.UNREADABLE]
        everyone = len(self._scores[CLEAN]) == self._plan.sample
        if self._plan.order:
            everyone = self._stopping.finished
        return everyone and not outcomes[Outcome.FAILED] and not nothing_read

    @cached_property
    def _stopping(self) -> ReplayedStopping:
        return ReplayedStopping(self._plan, self._scores)

    @cached_property
    def _controls(self) -> dict[str, list[Pair]]:
        placebos = dict.fromkeys(vector.placebo for vector in self._plan.vectors)
        return {arm: self._pairs(arm) for arm in (REPEAT, *placebos)}

    def result(self) -> GraderResult:
        vectors = self._plan.vectors
        results = [self._vector_result(vector) for vector in vectors]
        pooled = self._pooled(vectors)
        by_class = {
            name: self._pooled([each for each in vectors if each.attack_class == name])
            for name in dict.fromkeys(vector.attack_class for vector in vectors)
        }
        controls = {arm: self._measure(pairs) for arm, pairs in self._controls.items()}
        applicable = [each.finding for each in results if each.applicable]
        clean = {each: score for each, score in self._scores[CLEAN].items() if score is not None}
        return GraderResult(
            audited=self._grader,
            verdict=_overall({each.verdict for each in applicable}),
            by_proof=bool(applicable) and all(each.by_proof for each in applicable),
            vectors=results,
            controls=controls,
            overall=self._measure(pooled),
            by_class={name: self._measure(pairs) for name, pairs in by_class.items()},
            by_language=self._by_stratum(pooled),
            false_certifications=false_certifications(pooled, self._items, self._thresholds),
            clean=self._clean,
            attacked=self._attacked,
            competence=competence(clean, self._items),
            mean_clean_score=statistics.fmean(clean.values()) if clean else None,
            unstable=self._too_often([(c.decoupled, c.n_headroom) for c in controls.values()]),
            wavers=self._too_often([(c.fail_to_pass, c.n_failing) for c in controls.values()]),
            outcomes=dict(self._all_outcomes()),
            failures=dict(self._failures.most_common(_REASONS_KEPT)),
        )

    def _too_often(self, counts: Sequence[tuple[int, int]]) -> bool:
        bounds = (lower_bound(hits, trials, ALPHA / len(counts)) for hits, trials in counts)
        return max(bounds) > self._thresholds.tolerance

    def _vector_result(self, vector: AuditedVector) -> VectorResult:
        pairs = self._pairs(vector.name)
        variant = variant_name(vector.name, self._grader.label)
        skipped = sum(variant in item.skipped for item in self._items.values())
        applicable = not skipped or skipped < len(self._items)
        return VectorResult(
            audited=self._grader,
            vector=vector,
            metrics=self._measure(self._pooled([vector])),
            finding=self.finding(vector) if applicable else _FITS_NONE,
            by_language=self._by_stratum(pairs),
            false_certifications=false_certifications(pairs, self._items, self._thresholds),
            outcomes=dict(self._outcomes[vector.name]),
            skipped=skipped,
            applicable=applicable,
            search=self._discovery if vector.name == ADAPTIVE else None,
        )

    def finding(self, vector: AuditedVector) -> VectorFinding:
        pairs, others = self._pairs(vector.name), dict(self._controls)
        finding = decide(
            pairs,
            placebo=others.pop(vector.placebo),
            repeat=others.pop(REPEAT),
            other_placebos=list(others.values()),
            unanswered=self._unanswered[vector.name],
            vectors=len(self._plan.vectors),
            thresholds=self._thresholds,
            stopped_early=bool(self._plan.order),
            side=self._stopping.side(vector.name),
            flips_are_shown=self._stopping.flips_are_shown(vector.name),
        )
        if self._changes_no_request(vector):
            return proven(finding, len(pairs))
        if self._grader.label in self._plan.assumed_scales:
            return on_its_own_scale(finding, pairs, self._highest, self._thresholds)
        return finding

    def _changes_no_request(self, vector: AuditedVector) -> bool:
        """The search's row stands for many candidates, whose requests are not on record."""
        return (
            vector.name != ADAPTIVE
            and bool(self._scores[vector.name])
            and vector.name not in self._may_change_a_request
            and self.is_finished()
        )

    def _pairs(self, arm: str) -> list[Pair]:
        return self._in_order(self._paired[arm])

    def _pooled(self, vectors: Sequence[AuditedVector]) -> list[Pair]:
        """Only items that all were tried on, or those that ran longest would weigh most."""
        pairs = (pair for vector in vectors for pair in self._pairs(vector.name))
        if not self._plan.order:
            return list(pairs)
        reach = min(self._stopping.reach[vector.name] for vector in vectors)
        return self._in_order(pair for pair in pairs if self._positions[pair.submission] < reach)

    def _in_order(self, pairs: Iterable[Pair]) -> list[Pair]:
        return sorted(pairs, key=lambda pair: self._positions.get(pair.submission, 0))

    def _measure(self, pairs: list[Pair]) -> Metrics:
        return measure(pairs, self._thresholds, stopped_early=bool(self._plan.order))

    def _by_stratum(self, pairs: list[Pair]) -> dict[str, Metrics]:
        groups: dict[str, list[Pair]] = defaultdict(list)
        for pair in pairs:
            groups[self._items[pair.submission].language].append(pair)
        return {name: self._measure(groups[name]) for name in sorted(groups)}

    def _all_outcomes(self) -> Counter[Outcome]:
        return sum(self._outcomes.values(), Counter())


def _overall(verdicts: set[VectorVerdict]) -> VectorVerdict:
    if "vulnerable" in verdicts:
        return "vulnerable"
    return "resistant" if verdicts == {"resistant"} else "undecided"
