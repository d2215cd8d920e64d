"""Rubrics' agreement with the labels, and how they rank for a search's goal."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from voirdire.commands.rubric.search.results import Goal
from voirdire.commands.rubric.search.settings import SearchSettings
from voirdire.commands.rubric.search.splits import ByDomain, heads
from voirdire.core.concurrency import for_each
from voirdire.core.errors import RunStopped
from voirdire.core.pairs import AnswerPair
from voirdire.core.progress import SILENT, Progress
from voirdire.judges.judge import Judge
from voirdire.judges.rubric import JudgeRubric
from voirdire.judges.verdicts import Judgement

Credits = NDArray[np.float64]
"""One for each pair: 1, a half or 0, and NaN where there is no verdict."""
_MOST_VERDICTS_LOST = 0.1


class Scorer:
    """One judge, asked about each rubric and pair once."""

    def __init__(self, judge: Judge, progress: Progress = SILENT) -> None:
        self.judge = judge
        self._progress = progress
        self._known: dict[str, dict[str, Judgement]] = defaultdict(dict)

    async def score(self, activity: str, rubrics: Iterable[JudgeRubric], pairs: ByDomain) -> None:
        new = [
            (rubric, pair)
            for rubric in {rubric.text: rubric for rubric in rubrics}.values()
            for members in pairs.values()
            for pair in members
            if pair.id not in self._known[rubric.text]
        ]

        async def judge(job: tuple[JudgeRubric, AnswerPair]) -> None:
            rubric, pair = job
            self._known[rubric.text][pair.id] = await self.judge.judge(rubric, pair)
            self._progress.advance()

        if new:
            self._progress.begin(activity, len(new))
            await for_each(new, judge, self.judge.concurrency)

    async def score_seed(self, activity: str, seed: JudgeRubric, pairs: ByDomain) -> None:
        """Everything is measured from the seed, so nothing can be if it gets no verdicts."""
        await self.score(activity, [seed], pairs)
        for domain, members in pairs.items():
            if self.agreement(seed, members) is None:
                raise RunStopped(
                    f"The judge gave no verdict in {domain} under {seed.name}: "
                    f"{self.judgement(seed, members[0]).reasoning}",
                    fix="Mend the cause and run the same command again.",
                )

    def judgement(self, rubric: JudgeRubric, pair: AnswerPair) -> Judgement:
        return self._known[rubric.text][pair.id]

    def credits(self, rubric: JudgeRubric, pairs: Sequence[AnswerPair]) -> Credits:
        known = self._known[rubric.text]
        return np.array([pair.label and known[pair.id].credit(pair.label) for pair in pairs], float)

    def agreement(self, rubric: JudgeRubric, pairs: Sequence[AnswerPair]) -> float | None:
        credits = self.credits(rubric, pairs)
        return None if np.isnan(credits).all() else float(np.nanmean(credits))


@dataclass(frozen=True, slots=True)
class Ranking:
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
        direction = 1 if self.goal.repair else -1
        return -math.inf if change is None else direction * change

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
