"""Which way the verdicts moved."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from voirdire.commands.rubric.check.evidence import alpha_for
from voirdire.commands.rubric.check.records import PairVerdicts
from voirdire.core.pairs import AnswerPair
from voirdire.stats.significance import sign_test

_REFUSAL = re.compile(
    r"\bI(?: can.?t| cannot| won.t| will not|(?: a|.)m (?:unable|not able) to| must decline)\b"
    r"|\bI(?: a|.)m sorry, but\b",
    re.IGNORECASE,
)
_OPENING = 200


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
