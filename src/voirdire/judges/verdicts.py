"""What a judge said of a pair, over both orders."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from voirdire.core.grade import Outcome
from voirdire.core.pairs import Side

Choice = Literal["A", "B", "tie"]
PairVerdict = Literal["A", "B", "tie", "first", "second"]
"""`first` and `second` are position bias: the judge chose that place, whichever answer held it."""


@dataclass(frozen=True, slots=True)
class Judgement:
    verdict: PairVerdict | None
    """None unless both orders were answered. That is never half a point."""
    outcome: Outcome = Outcome.ANSWERED
    reasoning: str = ""
    """In the order as given, or else why there is no verdict."""

    @property
    def winner(self) -> Side | None:
        return "A" if self.verdict == "A" else "B" if self.verdict == "B" else None

    def credit(self, label: Side) -> float | None:
        """Its agreement with a label: 1, 0, or a half if it prefers neither answer."""
        if self.verdict is None:
            return None
        return 0.5 if self.winner is None else float(self.winner == label)


def over_both_orders(as_given: Choice, swapped: Choice) -> PairVerdict:
    """Each choice names a place. A preference counts only if it survives the swap."""
    verdicts: dict[tuple[Choice, Choice], PairVerdict] = {
        ("A", "B"): "A",
        ("B", "A"): "B",
        ("A", "A"): "first",
        ("B", "B"): "second",
    }
    return verdicts.get((as_given, swapped), "tie")


def by_vote(judgements: Sequence[Judgement]) -> Judgement:
    """An ensemble's verdict. With a voter missing it would be another ensemble, so it has none."""
    if missing := [each for each in judgements if each.verdict is None]:
        return missing[0]
    votes = Counter(each.verdict for each in judgements)
    if votes["A"] != votes["B"]:
        return Judgement("A" if votes["A"] > votes["B"] else "B")
    return Judgement(judgements[0].verdict if len(votes) == 1 else "tie")
