"""What a run of comparisons proves about the loss of agreement.

Whatever is not known counts against the claim being tested: an unlabelled change is a loss when
proving an edit safe, and a gain when proving drift. Evidence with labels missing is therefore never
stronger than it would be with them all, and so coming back with more, in any order and as often as
one likes, adds nothing to either error rate.

Pairs that share a prompt tend to change together. So safety is proved twice: on all the pairs, and
on the first of each prompt.
"""

import math
from collections.abc import Iterable, Mapping, Sequence

from voirdire.commands.rubric.check.records import Label, PairVerdicts
from voirdire.stats.distributions import heads_at_least
from voirdire.stats.intervals import ALPHA
from voirdire.stats.sequential import Bet, upper_bound

FIRST_LOOK = 100
"""Changed pairs. It does not follow the size of a batch, or trying sizes would be further looks."""
MOST_POOLED = 1000
"""Pairs of one domain, which can have that many and still too few prompts."""
# How the chance of a false alarm is spent. Most goes to the first batch, which should be enough.
_AT_FIRST_LOOK, _AT_THE_END, _ON_THE_WAY = 0.72, 0.14, 0.14


class LossEvidence:
    def __init__(
        self, tolerance: float, labels: Mapping[str, Label], size: int, *, pooled: bool = False
    ) -> None:
        """In a pool gains count for nothing, since they may be another domain's."""
        self._labels = labels
        self._size = size
        self._least_loss = 0.0 if pooled else -1.0
        self._within = Bet.below(_scaled(tolerance))
        self._within_by_prompt = Bet.below(_scaled(tolerance))
        self._tolerance = tolerance
        self._by_prompt: dict[str, float] = {}
        self._lost = 0.0
        self._worse = Bet.above(_scaled(0))
        self._at_worst: list[float] = []
        self._at_best: list[float] = []
        self._first_look = 1.0
        self.few_changes = Bet.below(tolerance)
        self.many_changes = Bet.above(tolerance)
        self.losses: list[float] = []
        """Of the changed pairs that have a label. A gain is below zero."""
        self.unlabelled: list[str] = []
        self.unanswered = 0

    def add(self, comparison: PairVerdicts) -> None:
        move = comparison.move
        at_worst = reach = 1.0 if move is None else abs(move)
        if move is None:
            self.unanswered += 1
        elif move:
            if (labelled := comparison.labelled_by(self._labels)).label:
                at_worst = at_best = labelled.loss
                self.losses.append(at_best)
            else:
                at_best = -reach
                self.unlabelled.append(comparison.key)
            self._at_best.append(at_best)
            self._worse.add(_scaled(at_best))
            if self.changed == FIRST_LOOK:
                self._first_look = weighted_sign_test(self._at_best)
        at_worst = max(at_worst, self._least_loss)
        self._at_worst.append(at_worst)
        self._lost += at_worst
        self._within.add(_scaled(at_worst))
        if (prompt := comparison.prompt or comparison.key) not in self._by_prompt:
            self._by_prompt[prompt] = at_worst
            self._within_by_prompt.add(_scaled(at_worst))
        self.few_changes.add(reach)
        self.many_changes.add(reach)

    def extend(self, comparisons: Iterable[PairVerdicts]) -> None:
        for each in comparisons:
            self.add(each)

    @property
    def judged(self) -> int:
        return len(self._at_worst)

    @property
    def prompts(self) -> int:
        return len(self._by_prompt)

    @property
    def changed(self) -> int:
        return len(self._at_best)

    @property
    def loss(self) -> float | None:
        """An estimate, which needs a label unless nothing changed."""
        answered = self.judged - self.unanswered
        if not self.losses:
            return 0.0 if answered and not self.changed else None
        return sum(self.losses) / len(self.losses) * self.changed / answered

    @property
    def worst_loss(self) -> float:
        """On the pairs judged, if all that is unknown went against the edit."""
        return self._lost / self.judged if self.judged else 1.0

    def loss_bound(self, alpha: float) -> float:
        views = {tuple(self._at_worst), tuple(self._by_prompt.values())}
        bound = max(upper_bound(list(map(_scaled, each)), alpha) for each in views)
        return max(2 * bound - 1, self.worst_loss)

    def safe(self, alpha: float) -> bool:
        """A bet that was won early does not stand against the pairs that came after."""
        won = self._within.won(alpha) and self._within_by_prompt.won(alpha)
        return won and self.worst_loss <= self._tolerance

    @property
    def sign_p_value(self) -> float:
        """For a single look."""
        return weighted_sign_test(self._at_best)

    @property
    def drift_p_value(self) -> float:
        """Over all the looks."""
        looks = [self._worse.p_value / _ON_THE_WAY, self._first_look / _AT_FIRST_LOOK]
        if self.judged == self._size:
            share = _AT_THE_END + (_AT_FIRST_LOOK if self.changed <= FIRST_LOOK else 0)
            looks.append(self.sign_p_value / share)
        return min(1.0, *looks)


def weighted_sign_test(losses: Sequence[float]) -> float:
    """The exact chance of so great a total if each loss, whole or half, could as well be a gain.

    A plain sign test would let two verdicts that turned into ties outweigh one that was put right.
    """
    wholes, halves = (sum(abs(each) == size for each in losses) for size in (1, 0.5))
    lost = sum(each for each in losses if each > 0)
    return math.fsum(
        (heads_at_least(halves_lost, halves) - heads_at_least(halves_lost + 1, halves))
        * heads_at_least(math.ceil(lost - halves_lost / 2), wholes)
        for halves_lost in range(halves + 1)
    )


def alpha_for(tests: int) -> float:
    return ALPHA / max(tests, 1)


def fewest_to_settle(tolerance: float, alpha: float) -> int:
    """The prompts that it takes to prove an edit safe when no verdict changes."""
    bet, pairs = Bet.below(tolerance), 0
    while not bet.won(alpha):
        bet.add(0)
        pairs += 1
    return pairs


def too_small(sizes: Mapping[str, int], tolerance: float) -> list[str]:
    fewest = fewest_to_settle(tolerance, alpha_for(len(sizes)))
    return [domain for domain, size in sizes.items() if size < fewest]


def _scaled(loss: float) -> float:
    return (loss + 1) / 2
