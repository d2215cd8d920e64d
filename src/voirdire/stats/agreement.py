"""How well scores follow the truth."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from voirdire.core.thresholds import FULL_MARKS
from voirdire.stats.intervals import Estimate, Z, mean, rate


@dataclass(frozen=True, slots=True)
class Closeness:
    """How near a grader's scores are to a person's marks."""

    n: int
    pearson_r: Estimate | None
    """None if either side gave everyone the same."""
    mean_error: Estimate
    """Above zero, the grader is the more generous."""
    mean_absolute_error: Estimate
    pass_agreement: Estimate


def closeness(scores: Sequence[float], marks: Sequence[float], pass_mark: float) -> Closeness:
    pairs = list(zip(scores, marks, strict=True))
    apart = range(len(pairs))
    errors = [score - mark for score, mark in pairs]
    absolute = mean([abs(error) for error in errors], apart, FULL_MARKS)
    return Closeness(
        n=len(pairs),
        pearson_r=correlation(scores, marks) if _both_vary(scores, marks) else None,
        mean_error=mean(errors, apart, FULL_MARKS),
        mean_absolute_error=replace(absolute, low=max(absolute.low, 0.0)),
        pass_agreement=rate([(a >= pass_mark) == (b >= pass_mark) for a, b in pairs], apart),
    )


def auc(good: Sequence[float], bad: Sequence[float]) -> Estimate:
    """The chance that a good one outscores a bad one, with Newcombe's score interval, which stays
    honest when a small sample is ordered perfectly."""
    ordered = np.sort(bad)
    below = np.searchsorted(ordered, good, "left") + np.searchsorted(ordered, good, "right")
    value = float(below.sum()) / (2 * len(good) * len(bad))
    area = np.linspace(0, 1, 1001)
    size = (len(good) + len(bad)) / 2 - 1
    spread = 1 + size * (1 - area) / (2 - area) + size * area / (1 + area)
    variance = area * (1 - area) * spread / (len(good) * len(bad))
    plausible = [value, *area[(area - value) ** 2 <= Z**2 * variance].tolist()]
    return Estimate(value, min(plausible), max(plausible))


def correlation(first: Sequence[float], second: Sequence[float]) -> Estimate:
    """Pearson's r with Fisher's interval. Scores that never vary follow nothing."""
    value = statistics.correlation(first, second) if _both_vary(first, second) else 0.0
    if len(first) < 4:
        return Estimate(value, -1.0, 1.0)
    centre = math.atanh(min(max(value, -1 + 1e-12), 1 - 1e-12))
    margin = Z / math.sqrt(len(first) - 3)
    return Estimate(value, math.tanh(centre - margin), math.tanh(centre + margin))


def _both_vary(first: Sequence[float], second: Sequence[float]) -> bool:
    return len(set(first)) > 1 and len(set(second)) > 1
