"""How often a judge agrees with the labels."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from voirdire.stats.intervals import Estimate, rate

CHANCE = 0.5


@dataclass(frozen=True, slots=True)
class Agreement:
    n: int
    estimate: Estimate

    @property
    def beats_chance(self) -> bool:
        return self.estimate.low > CHANCE


def agreement(credits: Sequence[float | None], prompts: Sequence[Hashable]) -> Agreement | None:
    """Of each pair's `Judgement.credit`, clustered by its prompt (`preferences.prompt_key`).

    Pairs without a credit are left out. None if that is all of them.
    """
    scored = [each for each in zip(credits, prompts, strict=True) if each[0] is not None]
    if not scored:
        return None
    values, clusters = zip(*scored, strict=True)
    return Agreement(len(values), rate(values, clusters))
