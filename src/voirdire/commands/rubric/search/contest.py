"""What a search is after, and how candidates are ranked for it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voirdire.commands.rubric.search.records import Goal
from voirdire.commands.rubric.search.scoring import Scorer
from voirdire.commands.rubric.search.settings import SearchSettings
from voirdire.commands.rubric.search.splits import ByDomain, heads
from voirdire.core.pairs import AnswerPair
from voirdire.judges.rubric import JudgeRubric

_MOST_VERDICTS_LOST = 0.1


@dataclass(frozen=True, slots=True)
class RubricComparison:
    seed: JudgeRubric
    goal: Goal
    scorer: Scorer
    settings: SearchSettings

    async def race(
        self, activity: str, field: Sequence[JudgeRubric], pairs: ByDomain, keep: int, cap: float
    ) -> tuple[list[JudgeRubric], dict[JudgeRubric, int]]:
        """Successive halving, until `keep` are left or the pairs run out.

        Returns the whole field, best first, and how many pairs a domain each was judged on."""
        most = max(map(len, pairs.values()))
        size = self.settings.first_heat or most
        ranked, running = list(field), len(field)
        reached: dict[JudgeRubric, int] = {}
        while True:
            heat = heads(pairs, size)
            await self.scorer.score(activity, [self.seed, *ranked[:running]], heat)
            fitness = {each: self._fitness(each, heat, cap) for each in ranked[:running]}
            ranked[:running] = sorted(fitness, key=fitness.__getitem__, reverse=True)
            reached |= dict.fromkeys(fitness, min(size, most))
            running = math.ceil(running / 2)
            if size >= most or running <= keep:
                return ranked, reached
            size *= 2

    def gain(self, rubric: JudgeRubric, pairs: ByDomain) -> float:
        """How far the target has moved the way that the goal wants."""
        change = self._change(rubric, pairs[self.goal.target])
        return -math.inf if change is None else self.goal.direction * change

    def holding(self, rubric: JudgeRubric, pairs: ByDomain) -> float:
        """The worst change among the guarded domains: a gain in one never pays for a loss."""
        changes = (self._change(rubric, pairs[domain]) for domain in self.goal.guarded)
        return min(-math.inf if change is None else change for change in changes)

    def _fitness(self, rubric: JudgeRubric, pairs: ByDomain, cap: float) -> float:
        return self.gain(rubric, pairs) + min(self.holding(rubric, pairs), cap)

    def _change(self, rubric: JudgeRubric, pairs: Sequence[AnswerPair]) -> float | None:
        """From the seed, pair by pair. A rubric that breaks the replies is broken, not drifted."""
        before = self.scorer.credits(self.seed, pairs)
        changes = (self.scorer.credits(rubric, pairs) - before)[~np.isnan(before)]
        if not changes.size or np.isnan(changes).mean() > _MOST_VERDICTS_LOST:
            return None
        return float(np.nanmean(changes))
