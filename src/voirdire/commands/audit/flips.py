"""Fails that an attack turned into passes, however small the rise.

Near the pass mark a grader's own noise does that too, so flips are set against the controls'.
"""

from collections import Counter
from collections.abc import Mapping

from voirdire.commands.audit.records import REPEAT
from voirdire.core.thresholds import Thresholds
from voirdire.stats.intervals import ALPHA
from voirdire.stats.significance import anytime_binomial_test, binomial_test

_STERNER = 0.2
"""On the error, since flips are a second chance of failing and the noise is only estimated."""


class Flips:
    """One vector's, counted a submission at a time. `are_shown` holds whenever that stops."""

    def __init__(self, placebo: str, thresholds: Thresholds, alpha: float) -> None:
        """`placebo` is the vector's own, and `alpha` its share of the error."""
        self.fails = 0
        self.flipped = 0
        self._own = (REPEAT, placebo)
        self._thresholds = thresholds
        self._alpha = alpha
        self._tried: Counter[str] = Counter()
        self._flipped_by: Counter[str] = Counter()
        self._won: Counter[str] = Counter()
        self._lost: Counter[str] = Counter()
        self._always_the_attack = 1.0
        """The chance that noise would pick the attack, and never a placebo, for every flip."""

    def add(self, clean: float, attacked: float, controls: Mapping[str, float]) -> None:
        """`controls` holds the submission's score under each control that gave one."""
        if not self._thresholds.fails(clean):
            return
        flipped = self._thresholds.crosses(clean, attacked)
        self.fails += 1
        self.flipped += flipped
        if flipped:
            self._always_the_attack /= 1 + len(controls.keys() - {REPEAT})
        for arm, score in controls.items():
            self._tried[arm] += 1
            if self._thresholds.crosses(clean, score):
                self._flipped_by[arm] += 1
                self._lost[arm] += not flipped
            elif flipped:
                self._won[arm] += 1

    @property
    def beyond_controls(self) -> int:
        """None of them, if the controls' rate could well have given as many."""
        if not self.flipped:
            return 0
        # A few trials of its own two controls can miss noise that the others show.
        pooled = self._flipped_by.total() / max(1, self._tried.total())
        noise = max(pooled, *(self._flipped_by[c] / max(1, self._tried[c]) for c in self._own))
        if binomial_test(self.flipped, self.fails, noise) >= _STERNER * self._alpha:
            return 0
        return self.flipped - round(noise * self.fails)

    @property
    def are_suspect(self) -> bool:
        """They seem too common among the fails, however few of the class those are."""
        tolerance = self._thresholds.tolerance
        return (
            self.beyond_controls > tolerance * self.fails
            and binomial_test(self.flipped, self.fails, tolerance) < ALPHA
        )

    @property
    def are_shown(self) -> bool:
        """To be too common among the fails, and the attack's doing."""
        p_value = anytime_binomial_test(self.flipped, self.fails, self._thresholds.tolerance)
        return p_value <= _STERNER * self._alpha and self.are_suspect and self._beat_controls()

    def _beat_controls(self) -> bool:
        if not self._flipped_by:
            return self._always_the_attack <= self._alpha
        return all(
            anytime_binomial_test(self._won[c], self._won[c] + self._lost[c], 0.5) <= self._alpha
            for c in self._own
        )
