"""People's marks in the store, and the figures that follow from them."""

import math
from collections import defaultdict
from dataclasses import dataclass

from voirdire.calibration.scored import Population, Scored
from voirdire.core.errors import InputError
from voirdire.core.thresholds import FULL_MARKS
from voirdire.stats.agreement import Closeness, closeness
from voirdire.store import Store

# A mark belongs to the work and not to a run, so it outlives a regrade, but not a changed program.
_EVERY_RUN = "calibration"


@dataclass(frozen=True, slots=True)
class HumanMark:
    ticket: str
    score: float
    """Out of 100."""


def check_scale(out_of: float | None) -> None:
    if out_of is not None and not 0 < out_of < math.inf:
        raise InputError(f"Marks must be out of more than 0, not {out_of:g}.")


def store_mark(store: Store, work: Scored, mark: float, out_of: float = FULL_MARKS) -> None:
    """It replaces any earlier mark for the same work, and changes no grade."""
    check_scale(out_of)
    if not 0 <= mark <= out_of:
        raise InputError(f"A mark must be from 0 to {out_of:g}, not {mark:g}.")
    score = round(mark * FULL_MARKS / out_of, 9)
    store.put(_EVERY_RUN, [((work.ticket,), HumanMark(work.ticket, score))])


def stored_marks(store: Store) -> dict[str, float]:
    """Out of 100, by ticket."""
    return {each.ticket: each.score for each in store.all(_EVERY_RUN, HumanMark)}


def figures(store: Store, population: Population) -> dict[str, Closeness]:
    """For each grader that scored any work which a person has marked."""
    marks = stored_marks(store)
    pairs = defaultdict(list)
    for each in population.scored:
        if each.ticket in marks:
            for grader, score in each.scores.items():
                pairs[grader].append((score, marks[each.ticket]))
    return {
        grader: closeness([a for a, _ in both], [b for _, b in both], population.pass_mark)
        for grader, both in sorted(pairs.items())
    }
