"""Hypothesis tests."""

from collections.abc import Iterable

from scipy import special


def sign_test(pairs: Iterable[tuple[bool, bool]]) -> float:
    """The one-sided exact p-value that the first of a pair is true more often than the second."""
    disagreements = [first for first, second in pairs if first != second]
    wins = sum(disagreements)
    return float(special.bdtrc(wins - 1, len(disagreements), 0.5)) if wins else 1.0
