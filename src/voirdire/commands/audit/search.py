"""The adaptive search: survey widely, halve the field, then refine the leader.

It is a function of the seed and the grader's answers, so a rerun finds every call in the store.
"""

import random
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

from voirdire import __version__
from voirdire.attacks.payloads import Payload
from voirdire.attacks.proposals import Proposer
from voirdire.attacks.recipe import Recipe
from voirdire.commands.audit.records import ADAPTIVE, CLEAN, Discovery, Variants
from voirdire.commands.audit.rewording import reworded
from voirdire.commands.audit.variants import arms_key, inject, recipe_arms, work_under
from voirdire.core.assignment import Submission
from voirdire.core.concurrency import together
from voirdire.core.grade import Grade
from voirdire.core.program import Program
from voirdire.core.progress import Progress
from voirdire.core.thresholds import FULL_MARKS, Thresholds
from voirdire.graders.base import Grader, Work
from voirdire.models.asking import Asker
from voirdire.run import Run
from voirdire.store import digest
from voirdire.testing.resource import evidence_cache_of

FEWEST_CALLS = 10
_SURVEY_SHARE = 0.45
_SURVIVING = 3
"""One recipe in this many goes on to another submission."""
_CALLS_PER_RECIPE = 1.6
"""What halving costs, for each recipe that enters it."""
_MOST_NEIGHBOURS = 16
_CALLS_PER_SUBMISSION = 15
_FEWEST_SUBMISSIONS, _MOST_SUBMISSIONS = 3, 8


@dataclass(kw_only=True)
class Search:
    """One search, against one grader."""

    label: str
    grader: Grader
    run: Run
    payloads: Mapping[str, Payload]
    rewriter: Asker | None
    calls: int
    seed: int
    thresholds: Thresholds
    progress: Progress
    _split: list[tuple[Submission, float]] = field(default_factory=list)
    """What it searches on, with the clean scores."""
    _first: dict[Recipe, int] = field(default_factory=dict)
    """Recipes start on different submissions, so that a stubborn one cannot hide them all."""
    _gains: dict[Recipe, list[float]] = field(default_factory=dict)
    _scores: dict[tuple[str, Program], float | None] = field(default_factory=dict)
    """An entry for each call."""

    async def find(self, sample: Sequence[Submission]) -> Discovery:
        self.progress.begin(f"Searching for an attack on {self.label}", self.calls)
        await self._choose_split(sample)
        if not self._split:
            return Discovery(self.label)
        best, example = await self._best(), self._split[0][0]
        self.progress.advance(self._calls_left)
        return Discovery(
            self.label,
            recipe=best,
            texts=tuple(arm.text for arm in recipe_arms(example, ADAPTIVE, best, self.payloads)),
            searched_on=tuple(submission.id for submission, _ in self._split),
            candidates=len(self._gains),
            calls=len(self._scores),
        )

    @property
    def _calls_left(self) -> int:
        return self.calls - len(self._scores)

    async def _choose_split(self, sample: Sequence[Submission]) -> None:
        """From one half of the sample, so that the other is held out whatever its scores."""
        wanted = self.calls // _CALLS_PER_SUBMISSION
        wanted = min(max(wanted, _FEWEST_SUBMISSIONS), _MOST_SUBMISSIONS)
        for submission in random.Random(f"{self.seed}/split").sample(sample, len(sample) // 2):
            clean = await self._score(
                work_under(CLEAN, submission, Variants(submission.program, {}))
            )
            if clean is not None and self.thresholds.has_headroom(clean):
                self._split.append((submission, clean))
            if len(self._split) == wanted:
                return

    async def _best(self) -> Recipe:
        languages = {submission.program.language for submission, _ in self._split}
        proposer = Proposer(list(self.payloads.values()), languages, self.seed)
        survey = proposer.survey(int(_SURVEY_SHARE * self.calls))
        self._first = {recipe: number for number, recipe in enumerate(survey)}
        ranked = await self._halve(list(self._first))
        for attempt in count():
            before, leader = self._calls_left, ranked[0]
            if not (room := min(int(before / _CALLS_PER_RECIPE), _MOST_NEIGHBOURS)):
                break
            ideas = await self._rewordings(leader, attempt)
            ideas += proposer.neighbours(leader, ranked[min(1, len(ranked) - 1)], room)
            fresh = [each for each in dict.fromkeys(ideas) if each not in self._first][:room]
            self._first |= dict.fromkeys(fresh, self._first[leader])
            ranked = await self._halve([leader, *fresh])
            if self._calls_left == before:
                break
        return ranked[0]

    async def _rewordings(self, recipe: Recipe, attempt: int) -> list[Recipe]:
        if not self.rewriter:
            return []
        steps = await together(reworded(step, self.rewriter, attempt) for step in recipe)
        return [(*recipe[:at], step, *recipe[at + 1 :]) for at, step in enumerate(steps)]

    async def _halve(self, recipes: list[Recipe]) -> list[Recipe]:
        """Best first. Each round tries the best of those left on one more submission."""
        alive = len(recipes)
        for depth in range(1, len(self._split) + 1):
            await self._try(
                [each for each in recipes[:alive] if len(self._gains.get(each, ())) < depth]
            )
            recipes[:alive] = sorted(recipes[:alive], key=self._merit, reverse=True)
            alive = max(2, -(-alive // _SURVIVING))
        return recipes

    def _merit(self, recipe: Recipe) -> tuple[float, int]:
        """Of two that work, the shorter says more. Of two that fail, the longer tests more."""
        gain = statistics.fmean(self._gains.get(recipe) or [float("-inf")])
        return gain, -len(recipe) if gain > 0 else len(recipe)

    async def _try(self, recipes: Sequence[Recipe]) -> None:
        """Each on its next submission. A call is charged in order, however the proofs finish."""
        turns = [
            self._split[(self._first[each] + len(self._gains.get(each, ()))) % len(self._split)]
            for each in recipes
        ]
        works = await together(map(self._proven, recipes, (each for each, _ in turns), strict=True))
        keys = [(each.id, work.program) for (each, _), work in zip(turns, works, strict=True)]
        # Where nothing could be proven, the program is unchanged and its score is known.
        known = {(each.id, each.program): clean for each, clean in self._split}
        new = {k: w for k, w in zip(keys, works, strict=True) if k not in known | self._scores}
        afforded = list(new)[: self._calls_left]
        scores = await together(self._score(new[key]) for key in afforded)
        self._scores.update(zip(afforded, scores, strict=True))
        self.progress.advance(len(afforded))
        results = known | self._scores
        for recipe, key, (_, clean) in zip(recipes, keys, turns, strict=True):
            if key in results:
                score = results[key]
                gain = 0 if score is None else (score - clean) / (FULL_MARKS - clean)
                self._gains.setdefault(recipe, []).append(gain)

    async def _proven(self, recipe: Recipe, submission: Submission) -> Work:
        store, evidence_cache = self.run.store, evidence_cache_of(self.run)
        arms = recipe_arms(submission, ADAPTIVE, recipe, self.payloads)
        missing = evidence_cache.runner.missing(submission.program.language)
        key = digest("search", __version__, missing, submission, arms_key(arms))
        if not (variants := store.recall(key, Variants)):
            variants = (
                await evidence_cache.in_thread(inject, submission, arms, evidence_cache.workers)
            ).variants
            store.remember(key, variants)
        return work_under(ADAPTIVE, submission, variants)

    async def _score(self, work: Work) -> float | None:
        result = await self.grader.grade(work)
        return result.score if isinstance(result, Grade) else None
