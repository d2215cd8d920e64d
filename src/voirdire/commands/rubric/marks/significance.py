"""Whether paired marks have moved. Everything is in points out of 100."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from voirdire.commands.rubric.check.records import GateVerdict
from voirdire.core.thresholds import FULL_MARKS
from voirdire.stats.distributions import t_beyond
from voirdire.stats.intervals import Estimate, lower_bound, upper_bound
from voirdire.stats.significance import sign_test


@dataclass(frozen=True, slots=True)
class Shift:
    estimate: Estimate
    significant: bool

    def verdict(self, tolerance: float) -> GateVerdict:
        if -tolerance < self.estimate.low and self.estimate.high < tolerance:
            return "safe"
        return "drift" if self.significant else "undecided"


def mean_shift(changes: Sequence[float], alpha: float) -> Shift:
    """A t interval. A few equal changes give it no width, so the sign test has to agree."""
    value = statistics.fmean(changes)
    margin = math.inf
    if (count := len(changes)) > 1:
        error = statistics.stdev(changes) / math.sqrt(count)
        margin = t_beyond(alpha, count - 1) * error
    estimate = Estimate(value, max(value - margin, -FULL_MARKS), min(value + margin, FULL_MARKS))
    return Shift(estimate, abs(value) > margin and _leans(changes, value, alpha))


def rate_shift(changes: Sequence[int], alpha: float) -> Shift:
    """Of changes of 1, 0 or -1, from exact bounds on the rises and on the falls."""
    count, rises, falls, tail = len(changes), changes.count(1), changes.count(-1), alpha / 4
    value = (rises - falls) / count
    low = lower_bound(rises, count, tail) - upper_bound(falls, count, tail)
    high = upper_bound(rises, count, tail) - lower_bound(falls, count, tail)
    return Shift(Estimate(100 * value, 100 * low, 100 * high), _leans(changes, value, alpha))


def fewest_to_prove(tolerance: float, alpha: float) -> int:
    """How many it takes for `rate_shift` to be safe, if none of them changes."""
    return math.floor(math.log(alpha / 4) / math.log(1 - tolerance / 100)) + 1


def _leans(changes: Sequence[float], way: float, alpha: float) -> bool:
    return sign_test((each * way > 0, each * way < 0) for each in changes) <= alpha / 2
