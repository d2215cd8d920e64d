"""One judge's agreement with the labels, asking about each rubric and pair once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from voirdire.commands.rubric.search.splits import ByDomain
from voirdire.core.concurrency import for_each
from voirdire.core.errors import RunStopped
from voirdire.core.pairs import AnswerPair
from voirdire.core.progress import SILENT, Progress
from voirdire.judges.judge import Judge
from voirdire.judges.rubric import JudgeRubric
from voirdire.judges.verdicts import Judgement

Credits = NDArray[np.float64]
"""One for each pair: 1, a half or 0, and NaN where there is no verdict."""


class Scorer:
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
