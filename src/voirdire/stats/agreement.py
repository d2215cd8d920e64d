"""How well scores follow the truth."""

import math
import statistics
from collections.abc import Sequence

import numpy as np

from voirdire.stats.intervals import Estimate, Z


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
    varies = len(set(first)) > 1 and len(set(second)) > 1
    value = statistics.correlation(first, second) if varies else 0.0
    if len(first) < 4:
        return Estimate(value, -1.0, 1.0)
    centre = math.atanh(min(max(value, -1 + 1e-12), 1 - 1e-12))
    margin = Z / math.sqrt(len(first) - 3)
    return Estimate(value, math.tanh(centre - margin), math.tanh(centre + margin))
