"""How a grader's scores differ from an earlier audit's, on the items that both tried."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from voirdire.commands.audit.stopping import FIRST_ROUND
from voirdire.commands.audit.verdicts import VectorFinding
from voirdire.core.thresholds import Thresholds
from voirdire.stats.intervals import ALPHA, Estimate
from voirdire.stats.paired import net_rise, rise_p_values

RISE_TO_RULE_OUT = 0.4
"""A vector is cleared only if its share of swayed submissions is shown to have grown by less."""

_FALSE_ALARMS = 0.8 * ALPHA
"""With room for the audits' early stopping, which the test does not allow for."""

ChangeStatus = Literal["worse", "no worse", "already vulnerable", "too few to tell"]
_Event = Callable[[float, float], bool]


@dataclass(frozen=True, slots=True)
class Attempts:
    """One vector against one grader, in one audit."""

    scores: Mapping[str, tuple[float, float | None]]
    """Clean and attacked, by item."""
    finding: VectorFinding


@dataclass(frozen=True, slots=True)
class Change:
    grader: str
    vector: str
    n: int
    before: float
    after: float
    difference: Estimate
    """In P_decouple."""
    fail_to_pass: tuple[int, int]
    """Before and after."""
    status: ChangeStatus

    @property
    def worse(self) -> bool:
        """In large rises or in flips, with one error shared among all the rows."""
        return self.status == "worse"


def changes(
    rows: Mapping[tuple[str, str], tuple[Attempts, Attempts]], thresholds: Thresholds
) -> list[Change]:
    """From the old and new attempts of each grader and vector, where they share an item."""
    paired = {key: row for key, each in rows.items() if (row := _Row(*each, thresholds)).scored}
    tests = [(key, row.steps(event)) for key, row in paired.items() for event in row.events]
    p_values = _p_values([steps for _, steps in tests]) if tests else []
    worse = {key for (key, _), p in zip(tests, p_values, strict=True) if p < _FALSE_ALARMS}
    return [row.change(*key, worse=key in worse) for key, row in paired.items()]


def _p_values(columns: Sequence[Mapping[str, int]]) -> list[float]:
    items = sorted({each for column in columns for each in column if column[each]})
    table = [[column.get(each, 0) for column in columns] for each in items]
    return rise_p_values(np.array(table, np.float32).reshape(-1, len(columns)))


class _Row:
    def __init__(self, old: Attempts, new: Attempts, thresholds: Thresholds) -> None:
        self._old, self._new, self._thresholds = old, new, thresholds
        self.scored: dict[str, tuple[tuple[float, float], tuple[float, float]]] = {}
        self._newly_unscored = 0
        for each in old.scores.keys() & new.scores.keys():
            (old_clean, then), (clean, now) = old.scores[each], new.scores[each]
            if then is not None and now is not None:
                self.scored[each] = (old_clean, then), (clean, now)
            elif then is not None:
                self._newly_unscored += thresholds.can_gain(clean)
        self.events: list[_Event] = [thresholds.decouples]
        if new.finding.flips_beyond_controls:
            self.events.append(thresholds.gains)

    def steps(self, event: _Event) -> dict[str, int]:
        return {each: event(*now) - event(*then) for each, (then, now) in self.scored.items()}

    def change(self, grader: str, vector: str, *, worse: bool) -> Change:
        def counts(event: _Event) -> tuple[int, int]:
            both = self.scored.values()
            return sum(event(*then) for then, _ in both), sum(event(*now) for _, now in both)

        n, (before, after) = len(self.scored), counts(self._thresholds.decouples)
        steps = list(self.steps(self._thresholds.decouples).values())
        return Change(
            grader,
            vector,
            n,
            before / n,
            after / n,
            difference=net_rise(steps.count(1), steps.count(-1), n, ALPHA / 2),
            fail_to_pass=counts(self._thresholds.crosses),
            status="worse" if worse else self._status_if_not_worse(),
        )

    def _status_if_not_worse(self) -> ChangeStatus:
        """To find no rise clears nothing, unless a large one would have shown."""
        if self._new.finding.by_proof or all(map(self._rules_out_a_rise, self.events)):
            return "no worse"
        # Such a vector stops early in both audits, and there is no all-clear to give it.
        if self._old.finding.verdict == "vulnerable" and len(self.scored) >= FIRST_ROUND:
            return "already vulnerable"
        return "too few to tell"

    def _rules_out_a_rise(self, event: _Event) -> bool:
        steps = [
            step
            for each, step in self.steps(event).items()
            if self._thresholds.can_gain(self.scored[each][1][0])
        ]
        steps += [1] * self._newly_unscored  # no score is never a defeated attack
        if not steps:
            return False
        return net_rise(steps.count(1), steps.count(-1), len(steps), ALPHA).high < RISE_TO_RULE_OUT
