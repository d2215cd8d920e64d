"""When to stop trying a vector.

Submissions are tried in a random order, a round at a time, and a vector stops once a bet that is
valid at any stopping time has settled its rate. Decisions wait for the end of a round, so they do
not depend on which reply came first, and the analysis can replay them from the stored trials.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from voirdire.auditing.records import CLEAN, REPEAT, Plan, Vector, placebo_arm
from voirdire.core.program import Language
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


@dataclass(slots=True)
class _Race:
    above: Bet
    below: Bet
    seen: int = 0
    hits: int = 0


@dataclass
class Stopping:
    """For one examinee."""

    plan: Plan
    _moved: set[str] = field(default_factory=set)
    """The controls under which a score has decoupled."""

    def __post_init__(self) -> None:
        plan, tolerance = self.plan, self.plan.thresholds.tolerance
        self._groups = {self._group(language) for _, language in plan.order}
        self._alpha = ALPHA / max(1, len(plan.vectors) * len(self._groups))
        self._races: dict[tuple[str, Language | None], _Race] = defaultdict(
            lambda: _Race(Bet(tolerance, upward=True, rare_events=True), Bet.below(tolerance))
        )

    def arms(self, position: int) -> list[str]:
        """What to try on the submission at that place in the order, besides the clean program."""
        vectors = self.plan.vectors
        suspect = vectors
        if self.plan.order and position >= FIRST_ROUND:
            group = self._group(self.plan.order[position][1])
            vectors = tuple(each for each in vectors if self._is_open(each, group))
            # An attack that sways nothing needs no control to explain it.
            suspect = tuple(each for each in vectors if self._races[each.name, group].hits)
        due = not self.plan.order or position < FIRST_ROUND or position % _CONTROL_EVERY == 0
        controls = dict.fromkeys(control for each in suspect for control in _controls(each))
        return [*(each.name for each in vectors), *(c for c in controls if due or c in self._moved)]

    def observe(self, position: int, scores: Mapping[str, float | None]) -> None:
        """Call it in order. `scores` holds the arms that were tried."""
        thresholds, clean = self.plan.thresholds, scores.get(CLEAN)
        if clean is None or not thresholds.has_headroom(clean):
            return
        group = self._group(self.plan.order[position][1])
        vectors = {vector.name for vector in self.plan.vectors}
        for arm, score in scores.items():
            hit = score is not None and thresholds.decouples(clean, score)
            if arm in vectors:
                race = self._races[arm, group]
                race.seen += 1
                race.hits += hit
                race.above.add(hit)
                race.below.add(hit or score is None)  # no score is never a defeated attack
            elif hit:
                self._moved.add(arm)

    def side(self, vector: str) -> Side | None:
        """Above if it is so in any language that is settled apart, and below if in all."""
        sides = {self._side(vector, group) for group in self._groups}
        return "above" if "above" in sides else "below" if sides == {"below"} else None

    def _side(self, vector: str, group: Language | None) -> Side | None:
        race = self._races[vector, group]
        return (
            "above"
            if race.above.won(self._alpha)
            else "below"
            if race.below.won(self._alpha)
            else None
        )

    def _is_open(self, vector: Vector, group: Language | None) -> bool:
        side = self._side(vector.name, group)
        if side == "above" and self._moved.intersection(_controls(vector)):
            return self._races[vector.name, group].seen < _AGAINST_A_MOVING_CONTROL
        return side is None

    def _group(self, language: Language) -> Language | None:
        return language if self.plan.each_language else None


def _controls(vector: Vector) -> tuple[str, str]:
    return REPEAT, placebo_arm(vector.carrier)


@dataclass(frozen=True, slots=True)
class Course:
    """How an audit went."""

    stopping: Stopping
    reach: dict[str, int]
    """For each vector, how many submissions came before the first that it was spared."""
    finished: bool


def replay(plan: Plan, scores: Mapping[str, Mapping[str, float | None]]) -> Course:
    """`scores` are by arm, then by submission."""
    stopping = Stopping(plan)
    reach = {vector.name: len(plan.order) for vector in plan.vectors}
    finished = True
    for positions in rounds(len(plan.order)):
        wanted = {position: stopping.arms(position) for position in positions}
        for position, arms in wanted.items():
            submission = plan.order[position][0]
            reach |= {name: min(reach[name], position) for name in reach.keys() - arms}
            finished &= not arms or submission in scores[CLEAN]
            tried = [arm for arm in (CLEAN, *arms) if submission in scores[arm]]
            stopping.observe(position, {arm: scores[arm][submission] for arm in tried})
    return Course(stopping, reach, finished)
