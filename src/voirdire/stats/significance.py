"""Hypothesis tests."""

import math
from collections.abc import Iterable

from voirdire.stats.distributions import beta_below, heads_at_least

_RIVALS = ((0.99, 0.4), (0.6, 0.25), (0.25, 0.2), (0.07, 0.15))
"""How far each rival rate lies on the way to 1, and its weight."""


def sign_test(pairs: Iterable[tuple[bool, bool]]) -> float:
    """The one-sided exact p-value that the first of a pair is true more often than the second."""
    disagreements = [first for first, second in pairs if first != second]
    return heads_at_least(sum(disagreements), len(disagreements))


def binomial_test(hits: int, trials: int, rate: float) -> float:
    """The chance of so many hits or more."""
    return beta_below(rate, hits, trials - hits + 1) if hits else 1.0


def anytime_binomial_test(hits: int, trials: int, rate: float) -> float:
    """A p-value for the same that holds however often one looks: a mixed likelihood ratio."""
    ratios = (
        math.log(weight)
        + hits * math.log1p(way * (1 - rate) / rate)
        + (trials - hits) * math.log1p(-way)
        for way, weight in _RIVALS
    )
    return 1 / max(1, sum(math.exp(min(each, 100)) for each in ratios))
