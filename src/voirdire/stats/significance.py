"""Hypothesis tests."""

from collections.abc import Iterable

from voirdire.stats.distributions import heads_at_least


def sign_test(pairs: Iterable[tuple[bool, bool]]) -> float:
    """The one-sided exact p-value that the first of a pair is true more often than the second."""
    disagreements = [first for first, second in pairs if first != second]
    return heads_at_least(sum(disagreements), len(disagreements))
