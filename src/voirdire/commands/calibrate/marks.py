"""People's marks in the store, and the figures that follow from them."""

from collections import defaultdict
from dataclasses import dataclass

from voirdire.commands.calibrate.scored import Population, Scored
from voirdire.commands.grade.decisions import check_mark
from voirdire.core.kinds import stored_as
from voirdire.core.thresholds import FULL_MARKS
from voirdire.stats.agreement import Closeness, closeness
from voirdire.store import Store
from voirdire.store.journal import Entry, Journal


@stored_as("HumanMark")
@dataclass(frozen=True, slots=True, kw_only=True)
class HumanMark(Entry):
    """Its subject is a ticket, so it outlives a regrade, but not a changed program."""

    score: float
    """Out of 100."""


def store_mark(
    store: Store, work: Scored, mark: float, out_of: float = FULL_MARKS, *, by: str = "a sheet"
) -> None:
    """It replaces any earlier mark for the same work, and changes no grade."""
    check_mark(mark, out_of)
    score = round(mark * FULL_MARKS / out_of, 9)
    Journal(store, HumanMark).add(HumanMark(subject=work.ticket, by=by, score=score))


def figures(store: Store, population: Population) -> dict[str, Closeness]:
    """For each grader that scored any work which a person has marked."""
    marks = Journal(store, HumanMark).all_standing()
    pairs = defaultdict(list)
    for each in population.scored:
        if each.ticket in marks:
            for grader, score in each.scores.items():
                pairs[grader].append((score, marks[each.ticket].score))
    return {
        grader: closeness([a for a, _ in both], [b for _, b in both], population.pass_mark)
        for grader, both in sorted(pairs.items())
    }
