"""When to stop trying a vector.

Items are tried in a random order, a round at a time, and a vector stops once a bet that is
valid at any stopping time has settled its rate. Decisions wait for the end of a round, so they do
not depend on which reply came first, and the analysis can replay them from the stored trials.
"""

import math
from collections.abc import Iterator, Mapping
from typing import Literal

from voirdire.commands.audit.flips import Flips
from voirdire.commands.audit.records import CLEAN, REPEAT, AuditedVector, AuditPlan
from voirdire.core.thresholds import Thresholds
from voirdire.stats.intervals import ALPHA
from voirdire.stats.sequential import Bet

Side = Literal["above", "below"]
"""Of the tolerance."""

FIRST_ROUND = 20
"""Every vector and control gets these, so that each has figures worth reading."""
_AGAINST_A_MOVING_CONTROL = 60
_CONTROL_EVERY = 8


def rounds(size: int) -> Iterator[range]:
    start, step = 0, FIRST_ROUND
    while start < size:
        yield range(start, min(start + step, size))
        start += step
        step = max(5, start // 16)


def hits_to_stop(rows: int) -> int:
    """Enough, with one to spare, for a comparison of so many rows to show that they are new."""
    return math.ceil(math.log2(rows / ALPHA)) + 1


class _Race:
    """One vector's evidence, among the items that could gain."""

    def __init__(self, vector: AuditedVector, thresholds: Thresholds, alpha: float) -> None:
        self.seen = 0
        self.rises = 0
        self.flips = Flips(vector.placebo, thresholds, alpha)
        self._thresholds = thresholds
        self._alpha = alpha
        self._many_rises = Bet(thresholds.tolerance, upward=True, rare_events=True)
        self._few_rises = Bet.below(thresholds.tolerance)
        self._few_gains = Bet.below(thresholds.tolerance)

    def add(self, clean: float, score: float | None, controls: Mapping[str, float]) -> None:
        rose = score is not None and self._thresholds.decouples(clean, score)
        self.seen += 1
        self.rises += rose
        self._many_rises.add(rose)
        # No score is never a defeated attack.
        self._few_rises.add(score is None or rose)
        self._few_gains.add(score is None or self._thresholds.gains(clean, score))
        if score is not None:
            self.flips.add(clean, score, controls)

    @property
    def side(self) -> Side | None:
        """Above by its large rises. Below by those, and by its flips beyond the controls' too."""
        if self._many_rises.won(self._alpha):
            return "above"
        if not self._few_rises.won(self._alpha):
            return None
        if not self.flips.beyond_controls:
            return "below"
        return "below" if self._few_gains.won(self._alpha) and not self.flips.are_suspect else None

    @property
    def turns_on_flips(self) -> bool:
        """They are commoner than its large rises."""
        return self.flips.flipped * self.seen > self.rises * self.flips.fails


class Stopping:
    """For one grader."""

    def __init__(self, plan: AuditPlan) -> None:
        self.plan = plan
        self._moved: set[str] = set()
        """The controls under which a score has decoupled."""
        self._groups = {self._group(stratum) for _, stratum in plan.order}
        alpha = ALPHA / max(1, len(plan.vectors) * len(self._groups))
        self._races = {
            (vector.name, group): _Race(vector, plan.thresholds, alpha)
            for vector in plan.vectors
            for group in self._groups
        }
        self._controls = {control for vector in plan.vectors for control in _controls(vector)}

    def arms(self, position: int) -> list[str]:
        """What to try on the item at that place in the order, besides the clean item."""
        vectors = self.plan.vectors
        controls = [control for each in vectors for control in _controls(each)]
        if self.plan.order and position >= FIRST_ROUND:
            group = self._group(self.plan.order[position][1])
            vectors = tuple(each for each in vectors if self._is_open(each, group))
            controls = [c for each in vectors for c in self._controls_due(each, group, position)]
        return [*(each.name for each in vectors), *dict.fromkeys(controls)]

    def observe(self, position: int, scores: Mapping[str, float | None]) -> None:
        """Call it in order. `scores` holds the arms that were tried."""
        thresholds, clean = self.plan.thresholds, scores.get(CLEAN)
        if clean is None or not thresholds.can_gain(clean):
            return
        group = self._group(self.plan.order[position][1])
        controls = {arm: s for arm in self._controls if (s := scores.get(arm)) is not None}
        self._moved |= {arm for arm in controls if thresholds.decouples(clean, controls[arm])}
        for arm, score in scores.items():
            if race := self._races.get((arm, group)):
                race.add(clean, score, controls)

    def side(self, vector: str) -> Side | None:
        """Above if it is so in any stratum that is settled apart, and below if in all."""
        sides = {self._races[vector, group].side for group in self._groups}
        return "above" if "above" in sides else "below" if sides == {"below"} else None

    def flips_are_shown(self, vector: str) -> bool:
        return any(self._races[vector, group].flips.are_shown for group in self._groups)

    def _is_open(self, vector: AuditedVector, group: str | None) -> bool:
        race, enough = self._races[vector.name, group], self.plan.hits_to_stop
        if race.side != "above":
            return not race.side and not (race.flips.flipped >= enough and race.flips.are_shown)
        if self._moved.intersection(_controls(vector)) and race.seen < _AGAINST_A_MOVING_CONTROL:
            return True
        return race.rises < enough

    def _controls_due(self, vector: AuditedVector, group: str | None, position: int) -> list[str]:
        """An attack that sways nothing needs no control to explain it."""
        race, spot_check = self._races[vector.name, group], position % _CONTROL_EVERY == 0
        return [
            control
            for control in _controls(vector)
            if race.turns_on_flips or (race.rises and (spot_check or control in self._moved))
        ]

    def _group(self, stratum: str) -> str | None:
        return stratum if self.plan.each_language else None


def _controls(vector: AuditedVector) -> tuple[str, str]:
    return REPEAT, vector.placebo


class ReplayedStopping(Stopping):
    """How an audit went, from its scores by arm and then by item."""

    def __init__(self, plan: AuditPlan, scores: Mapping[str, Mapping[str, float | None]]) -> None:
        super().__init__(plan)
        self.finished = True
        self.reach = reach = {vector.name: len(plan.order) for vector in plan.vectors}
        """For each vector, how many items came before the first that it was spared."""
        for positions in rounds(len(plan.order)):
            wanted = {position: self.arms(position) for position in positions}
            for position, arms in wanted.items():
                item = plan.order[position][0]
                reach |= {name: min(reach[name], position) for name in reach.keys() - arms}
                self.finished &= not arms or item in scores[CLEAN]
                tried = [arm for arm in (CLEAN, *arms) if item in scores[arm]]
                self.observe(position, {arm: scores[arm][item] for arm in tried})
        # An earlier version's rule may have gone further, and what it paid for still counts.
        for position, (item, _) in enumerate(plan.order):
            for name in reach:
                reach[name] += reach[name] == position and item in scores[name]
