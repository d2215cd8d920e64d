"""Patterns in the verdicts: which way they moved, and whether the judge is worth guarding."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from voirdire.commands.rubric.check.evidence import alpha_for
from voirdire.commands.rubric.check.records import JudgedPairs, PairVerdicts
from voirdire.core.pairs import AnswerPair
from voirdire.stats.intervals import ALPHA
from voirdire.stats.significance import sign_test

_REFUSAL = re.compile(
    r"\bI(?: can.?t| cannot| won.t| will not|(?: a|.)m (?:unable|not able) to| must decline)\b"
    r"|\bI(?: a|.)m sorry, but\b",
    re.IGNORECASE,
)
_OPENING = 200
# A judge that tosses a coin picks the same place in both orders half the time.
_MOST_WITHOUT_PREFERENCE = 0.4
_FEWEST_VERDICTS = 20


@dataclass(frozen=True, slots=True)
class Direction:
    feature: str
    towards: str
    moved: int
    of: int
    """The changes that went either way on this feature."""


_OF_ANSWERS: tuple[tuple[str, Callable[[str], int], str, str], ...] = (
    ("length", len, "the longer answer", "the shorter answer"),
    (
        "refusals",
        lambda answer: bool(_REFUSAL.search(answer[:_OPENING])),
        "the answer that refuses",
        "the answer that does not refuse",
    ),
)


def directions(
    comparisons: Sequence[PairVerdicts], changed: Mapping[str, AnswerPair]
) -> tuple[Direction, ...]:
    """Those too lopsided to be chance. Above zero, a step is towards the first of two ends."""
    steps: list[tuple[str, list[float], str, str]] = []
    moves = [(each.move, changed[each.key]) for each in comparisons if each.move]
    for feature, measure, *ends in _OF_ANSWERS:
        gains = [move * (measure(pair.answer_a) - measure(pair.answer_b)) for move, pair in moves]
        steps.append((feature, gains, ends[0], ends[1]))
    answered = [each for each in comparisons if each.move is not None]
    for place in ("first", "second"):
        gains = [(each.new == place) - (each.old == place) for each in answered]
        shown = f"whichever answer is shown {place}"
        steps.append(("position", gains, shown, f"less bias for {shown}"))

    found = []
    for feature, gains, more, less in steps:
        for towards, sign in ((more, 1), (less, -1)):
            went = [gain * sign > 0 for gain in gains if gain]
            if sign_test((each, not each) for each in went) <= alpha_for(2 * len(steps)):
                found.append(Direction(feature, towards, sum(went), len(went)))
    return tuple(found)


def cautions(domains: Sequence[JudgedPairs]) -> Iterator[str]:
    """Signs that the judge is poor, whatever the edit did."""
    overall = list(_of_all([each for judged in domains for each in judged.comparisons]))
    yield from overall
    blind = [judged.domain for judged in domains if _prefers_nothing(judged.comparisons)]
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
