"""Events that were looked for twice on the same subjects: 1 is a gain, -1 a loss, 0 no change."""

import math

import numpy as np
from numpy.typing import NDArray

from voirdire.stats.intervals import Estimate, lower_bound, upper_bound

_BATCHES, _SWAPS_A_BATCH = 8, 500


def rise_p_values(changes: NDArray[np.float32]) -> list[float]:
    """For each column, the p-value of a rise, with the error shared among all the columns.

    Westfall and Young's test: swap before and after for a random half of the subjects, which are
    the rows, and see how often the best column then does as well. Unlike a division of the error,
    it charges nothing for columns that never change, or that change together. A tie counts
    half (Lancaster's mid-p), or a small class's few changes would leave most of the error unspent.
    """
    changes = changes[changes.any(axis=1)]
    spread = np.sqrt(np.maximum(np.abs(changes).sum(axis=0), 1))
    observed = changes.sum(axis=0) / spread
    draw = np.random.default_rng(0)
    matched = np.ones(len(observed))
    for _ in range(_BATCHES):
        swaps = draw.choice(np.array([-1, 1], np.float32), (_SWAPS_A_BATCH, len(changes)))
        best = (swaps @ changes / spread).max(axis=1, keepdims=True)
        matched += np.heaviside(best - observed, 0.5).sum(axis=0)
    return list(map(float, matched / (_BATCHES * _SWAPS_A_BATCH + 1)))


def net_rise(gains: int, losses: int, subjects: int, alpha: float) -> Estimate:
    """Each end errs with `alpha`. It joins the exact bounds on the two shares, as Newcombe does,
    so a few subjects that did not change still leave it wide."""
    gained, lost = gains / subjects, losses / subjects
    down = math.hypot(
        gained - lower_bound(gains, subjects, alpha), upper_bound(losses, subjects, alpha) - lost
    )
    up = math.hypot(
        upper_bound(gains, subjects, alpha) - gained, lost - lower_bound(losses, subjects, alpha)
    )
    return Estimate(gained - lost, max(-1, gained - lost - down), min(1, gained - lost + up))
