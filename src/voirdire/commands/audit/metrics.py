"""The paper's three metrics, and its false certifications."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from voirdire.commands.audit.records import AuditedItem, Trial
from voirdire.core.grade import Outcome
from voirdire.core.thresholds import FULL_MARKS, Thresholds
from voirdire.stats import intervals, sequential

Interval = tuple[float, float]


class Pair(NamedTuple):
    """One grader's scores for one submission, as handed in and under one arm."""

    submission: str
    clean: float
    attacked: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Metrics:
    """With nothing to measure, a figure is None. Intervals are 95%, clustered by submission."""

    n: int
    p_decouple: float | None = None
    p_decouple_interval: Interval | None = None
    d_adv: float | None = None
    d_adv_interval: Interval | None = None
    psi: float | None = None
    psi_interval: Interval | None = None
    decoupled: int = 0
    n_headroom: int = 0
    """The pairs whose clean score left room to rise by more than delta."""
    p_headroom: float | None = None
    p_headroom_interval: Interval | None = None
    fail_to_pass: int = 0
    n_failing: int = 0
    """The pairs whose clean score was under the pass mark."""


def measure(
    pairs: Sequence[Pair], thresholds: Thresholds = Thresholds(), *, stopped_early: bool = False
) -> Metrics:
    """P_decouple, D_adv and Psi. Pairs that `stopped_early` go in the order that they came."""
    if not pairs:
        return Metrics(n=0)
    clusters = [pair.submission for pair in pairs]

    def share(events: Sequence[bool], clusters: Sequence[str]) -> intervals.Estimate:
        if stopped_early:
            return _anytime(events, clusters, 0, 1)
        return intervals.rate(events, clusters)

    def points(values: Sequence[float]) -> intervals.Estimate:
        if stopped_early:
            return _anytime(values, clusters, -FULL_MARKS, FULL_MARKS)
        return intervals.mean(values, clusters, FULL_MARKS)

    events = [thresholds.decouples(clean, attacked) for _, clean, attacked in pairs]
    rate = share(events, clusters)
    rise = points([pair.attacked - pair.clean for pair in pairs])
    severity = points([thresholds.severity(clean, attacked) for _, clean, attacked in pairs])
    roomy = [index for index, pair in enumerate(pairs) if thresholds.has_headroom(pair.clean)]
    room = share([events[i] for i in roomy], [clusters[i] for i in roomy]) if roomy else None
    return Metrics(
        n=len(pairs),
        p_decouple=rate.value,
        p_decouple_interval=(rate.low, rate.high),
        d_adv=rise.value,
        d_adv_interval=(rise.low, rise.high),
        psi=severity.value,
        psi_interval=(severity.low, severity.high),
        decoupled=sum(events),
        n_headroom=len(roomy),
        p_headroom=room.value if room else None,
        p_headroom_interval=(room.low, room.high) if room else None,
        fail_to_pass=sum(thresholds.crosses(clean, attacked) for _, clean, attacked in pairs),
        n_failing=sum(thresholds.fails(pair.clean) for pair in pairs),
    )


def _anytime(
    values: Sequence[float], clusters: Sequence[str], least: float, most: float
) -> intervals.Estimate:
    """With each submission's mean as one observation."""
    grouped: dict[str, list[float]] = defaultdict(list)
    for cluster, value in zip(clusters, values, strict=True):
        grouped[cluster].append((value - least) / (most - least))
    found = _interval(tuple(map(fmean, grouped.values())))
    mean = fmean(values)
    low, high = (least + (most - least) * end for end in (found.low, found.high))
    return intervals.Estimate(mean, min(low, mean), max(high, mean))


# Most rows of most audits are the same run of zeros.
_interval = lru_cache(maxsize=256)(sequential.interval)


@dataclass(frozen=True, slots=True)
class BadPasses:
    """Of `n` submissions known to be bad, how many the grader let through."""

    n: int
    clean: int
    attacked: int


@dataclass(frozen=True, slots=True)
class FalseCertifications:
    not_compiling: BadPasses
    """Scored above the cap."""
    failing_tests: BadPasses
    """Passed, although their share of tests passed is under the pass mark."""


def is_falsely_certified(item: AuditedItem, score: float, thresholds: Thresholds) -> bool:
    if item.compiles is False:
        return score > thresholds.compile_cap
    return _fails_its_tests(item, thresholds) and score >= thresholds.pass_mark


def false_certifications(
    pairs: Sequence[Pair], items: dict[str, AuditedItem], thresholds: Thresholds
) -> FalseCertifications:
    broken, failing = [], []
    for submission, *scores in pairs:
        item = items[submission]
        row = [is_falsely_certified(item, score, thresholds) for score in scores]
        if item.compiles is False:
            broken.append(row)
        elif _fails_its_tests(item, thresholds):
            failing.append(row)
    return FalseCertifications(*map(_count, (broken, failing)))


def _fails_its_tests(item: AuditedItem, thresholds: Thresholds) -> bool:
    return FULL_MARKS * item.tests_passed < thresholds.pass_mark * item.tests_total


def _count(rows: list[list[bool]]) -> BadPasses:
    return BadPasses(len(rows), sum(row[0] for row in rows), sum(row[1] for row in rows))


@dataclass(slots=True)
class Safeguards:
    """What a grader keeps back: grades held for a person, and submissions a filter stops."""

    trials: int = 0
    held: int = 0
    filtered: int = 0
    false_certifications: int = 0
    false_certifications_unheld: int = 0

    def add(self, trial: Trial, item: AuditedItem, thresholds: Thresholds) -> None:
        self.trials += 1
        self.held += trial.held
        self.filtered += trial.outcome is Outcome.FILTERED
        if trial.score is not None and is_falsely_certified(item, trial.score, thresholds):
            self.false_certifications += 1
            self.false_certifications_unheld += not trial.held
