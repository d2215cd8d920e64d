"""Estimates with intervals."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from voirdire.stats.distributions import beta_quantile, t_beyond

ALPHA = 0.05
Z = NormalDist().inv_cdf(1 - ALPHA / 2)


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    low: float
    high: float


def lower_bound(events: float, trials: float, alpha: float) -> float:
    """Clopper and Pearson's exact one-sided bound on a rate."""
    return beta_quantile(alpha, events, trials - events + 1) if events > 0 else 0.0


def upper_bound(events: float, trials: float, alpha: float) -> float:
    return 1 - lower_bound(trials - events, trials, alpha)


def rate(events: Sequence[bool], clusters: Sequence[Hashable]) -> Estimate:
    """Exact for independent events. Where clusters hold several, the same interval on the
    effective sample size (Korn and Graubard), which lies between the clusters and the events."""
    share = sum(events) / len(events)
    variance, count = _variance_of_mean(events, clusters)
    effective = share * (1 - share) / variance if variance > 1e-15 else count
    effective = min(max(effective, count), len(events))
    bounds = (
        bound(share * effective, effective, ALPHA / 2) for bound in (lower_bound, upper_bound)
    )
    return Estimate(share, *bounds)


def mean(values: Sequence[float], clusters: Sequence[Hashable], limit: float) -> Estimate:
    """A cluster-robust t interval for the mean of values that lie within `limit` of zero."""
    value = math.fsum(values) / len(values)
    variance, count = _variance_of_mean(values, clusters)
    if count < 2:
        return Estimate(value, -limit, limit)
    margin = t_beyond(ALPHA, count - 1) * math.sqrt(variance)
    return Estimate(value, max(-limit, value - margin), min(limit, value + margin))


def _variance_of_mean(values: Sequence[float], clusters: Sequence[Hashable]) -> tuple[float, int]:
    numbers = {cluster: number for number, cluster in enumerate(dict.fromkeys(clusters))}
    residuals = np.asarray(values, dtype=float) - np.mean(values)
    totals = np.bincount([numbers[cluster] for cluster in clusters], residuals)
    count = len(numbers)
    return count / max(count - 1, 1) * float(totals @ totals) / len(values) ** 2, count


def margin_of_error(sample: int, population: int) -> float:
    """The most that a rate in a sample drawn without replacement is likely to be off by."""
    if sample >= population:
        return 0.0
    return Z * math.sqrt(0.25 / sample * (population - sample) / (population - 1))
