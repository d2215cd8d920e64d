"""Tests and bounds for the mean of values from 0 to 1 that hold however often one looks.

Waudby-Smith and Ramdas (arXiv 2010.09686): a gambler who bets against a true hypothesis has a
chance of at most alpha of ever multiplying their wealth by 1 / alpha. The values must come in a
random order.
"""

import math
from collections.abc import Sequence
from typing import Self

import numpy as np

from voirdire.stats.intervals import ALPHA, Estimate

# The wealth is split between gamblers who each stake a fixed share of theirs. The boldest has the
# most, because a run of zeros is the commonest evidence and needs nearly all of it staked.
_STAKES = (0.99, 0.7, 0.45, 0.25, 0.1, 0.03)
_SHARES = (0.55, 0.13, 0.14, 0.08, 0.06, 0.04)
_FOR_RARE_EVENTS = ((0.3, 0.13, 0.06), (0.2, 0.35, 0.45))
"""Stakes and shares for showing that a small rate is exceeded, where bold gamblers are ruined."""
_HALVINGS = 16
_SURELY_WON = 100  # a logarithm of wealth, which keeps `exp` in range


class Bet:
    """An e-process: the evidence so far that the mean lies on one side of a threshold."""

    def __init__(self, threshold: float, *, upward: bool, rare_events: bool = False) -> None:
        if not 0 < threshold < 1:
            raise ValueError("The threshold must lie strictly between 0 and 1.")
        self._upward = upward
        self._fair = threshold if upward else 1 - threshold
        gamblers = _FOR_RARE_EVENTS if rare_events else (_STAKES, _SHARES)
        self._stakes: Sequence[float] = gamblers[0]
        self._wealth: Sequence[float] = gamblers[1]
        self._peak = 1.0

    @classmethod
    def above(cls, threshold: float) -> Self:
        return cls(threshold, upward=True)

    @classmethod
    def below(cls, threshold: float) -> Self:
        return cls(threshold, upward=False)

    def add(self, value: float) -> None:
        gain = (value if self._upward else 1 - value) / self._fair - 1
        self._wealth = [
            wealth * (1 + stake * gain)
            for wealth, stake in zip(self._wealth, self._stakes, strict=True)
        ]
        self._peak = max(self._peak, sum(self._wealth))

    @property
    def p_value(self) -> float:
        """Valid at any stopping time. It never rises."""
        return 1 / self._peak

    def won(self, alpha: float) -> bool:
        return self.p_value <= alpha


def lower_bound(values: Sequence[float], alpha: float) -> float:
    """The highest threshold that `Bet.above` would have beaten, at any point on the way."""
    if not any(values):
        return 0.0
    column = np.asarray(values, dtype=float)[:, None]
    beaten, unbeaten = 0.0, 1.0
    for _ in range(_HALVINGS):
        threshold = (beaten + unbeaten) / 2
        growth = np.log1p(np.multiply(_STAKES, column / threshold - 1)).cumsum(axis=0)
        if (np.exp(np.minimum(growth, _SURELY_WON)) @ _SHARES).max() >= 1 / alpha:
            beaten = threshold
        else:
            unbeaten = threshold
    return beaten


def upper_bound(values: Sequence[float], alpha: float) -> float:
    return 1 - lower_bound([1 - value for value in values], alpha)


def interval(values: Sequence[float]) -> Estimate:
    """Widened, if need be, to hold the mean, which an early bound can leave behind."""
    mean = math.fsum(values) / len(values)
    low, high = lower_bound(values, ALPHA / 2), upper_bound(values, ALPHA / 2)
    return Estimate(mean, min(low, mean), max(high, mean))
