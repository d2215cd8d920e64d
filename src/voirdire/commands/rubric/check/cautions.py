"""Signs that the judge is not worth guarding, whatever the edit did."""

from collections.abc import Iterator, Sequence

from voirdire.commands.rubric.check.records import JudgedPairs, PairVerdicts
from voirdire.stats.intervals import ALPHA
from voirdire.stats.significance import sign_test

# A judge that tosses a coin picks the same place in both orders half the time.
_MOST_WITHOUT_PREFERENCE = 0.4
_FEWEST_VERDICTS = 20


def cautions(walks: Sequence[JudgedPairs]) -> Iterator[str]:
    overall = list(_of_all([each for walk in walks for each in walk.comparisons]))
    yield from overall
    blind = [walk.domain for walk in walks if _prefers_nothing(walk.comparisons)]
    if blind and not overall:
        yield f"On {', '.join(blind)} the judge preferred no answer under either rubric."


def _prefers_nothing(comparisons: Sequence[PairVerdicts]) -> bool:
    verdicts = [said for each in comparisons for said in (each.old, each.new) if said]
    return len(verdicts) >= _FEWEST_VERDICTS and not {"A", "B"}.intersection(verdicts)


def _of_all(comparisons: Sequence[PairVerdicts]) -> Iterator[str]:
    """Only the labels that came with the pairs count: those asked for are no fair sample."""
    verdicts = [each.new for each in comparisons if each.new]
    by_place = sum(each in ("first", "second") for each in verdicts)
    ties = verdicts.count("tie")
    if by_place + ties > _MOST_WITHOUT_PREFERENCE * len(verdicts):
        yield (
            f"Of {len(verdicts):,} verdicts under the new rubric, {by_place:,} are position bias "
            f"and {ties:,} are ties. A judge that seldom prefers an answer has little to lose."
        )
    labelled = [each for each in comparisons if each.label and each.new]
    outcomes = [(each.new == each.label) for each in labelled if each.new in ("A", "B")]
    if labelled and sign_test((right, not right) for right in outcomes) > ALPHA:
        yield (
            f"On {len(labelled):,} labelled pairs the judge is no better than chance under the new "
            f"rubric: {sum(outcomes):,} right and {outcomes.count(False):,} wrong."
        )
