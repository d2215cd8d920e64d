"""The rounds of a search, on the training split alone."""

import random
import statistics
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from voirdire.commands.rubric.search.results import Candidate, Lineage
from voirdire.commands.rubric.search.rewriting import Rewriter, ShownMistake, as_child
from voirdire.commands.rubric.search.scoring import Ranking
from voirdire.commands.rubric.search.splits import ByDomain, drawn, heads
from voirdire.core.concurrency import together
from voirdire.core.pairs import OTHER_SIDE, AnswerPair
from voirdire.judges.rubric import JudgeRubric

Parents = dict[JudgeRubric, ByDomain]
"""Each with the pairs that it was last judged on, from which its children's cases come."""


class Evolution:
    def __init__(self, ranking: Ranking, rewriter: Rewriter, train: ByDomain, seed: int) -> None:
        self._ranking = ranking
        self._rewriter = rewriter
        self._train = train
        self._seed = seed
        self._candidates: list[Candidate] = []
        self._lost: Counter[str] = Counter()

    async def run(self, save: Callable[[Lineage], None]) -> list[JudgeRubric]:
        """Returns every round's survivors, the latest first."""
        ranking, settings = self._ranking, self._ranking.settings
        draw = heads(self._train, settings.draw)
        await ranking.scorer.score_seed("Round 0", ranking.seed, draw)
        self._record(ranking.seed, None, 0, draw, kept=True)
        parents: Parents = {ranking.seed: draw}
        survivors: list[JudgeRubric] = []
        for number in range(1, settings.rounds + 1):
            parents = await self._round(number, parents)
            survivors = [*parents, *survivors]
            save(Lineage(ranking.goal, tuple(self._candidates), dict(self._lost)))
        return [each for each in dict.fromkeys(survivors) if each != ranking.seed]

    async def _round(self, number: int, parents: Parents) -> Parents:
        ranking, settings = self._ranking, self._ranking.settings
        children = await self._children(number, parents)
        draw = drawn(self._train, settings.draw, random.Random(f"{self._seed} draw {number}"))
        ranked, reached = await ranking.race(
            f"Round {number}", [*parents, *children], draw, settings.parents, settings.tolerance
        )
        judged = {each: heads(draw, reached[each]) for each in ranked}
        holding = [
            each for each in ranked if ranking.holding(each, judged[each]) >= -settings.tolerance
        ]
        kept = holding[: settings.parents]
        for child, parent in children.items():
            self._record(child, parent.hash, number, judged[child], kept=child in kept)
        return {each: judged[each] for each in kept} or parents

    async def _children(self, number: int, parents: Parents) -> dict[JudgeRubric, JudgeRubric]:
        """From each new child to its parent."""
        settings = self._ranking.settings
        count = settings.first_children if number == 1 else settings.children
        chance = random.Random(f"{self._seed} cases {number}")
        orders = [
            (parent, self._cases(parent, pairs, chance))
            for parent, pairs in parents.items()
            for _ in range(count)
        ]
        replies = await together(self._rewriter.refine(*order) for order in orders)
        seen = {each.text for each in self._candidates}
        children = {}
        for (parent, _), reply in zip(orders, replies, strict=True):
            child = as_child(reply, parent)
            if isinstance(child, str):
                self._lost[child] += 1
            elif child.text in seen:
                self._lost["duplicate"] += 1
            else:
                seen.add(child.text)
                children[child] = parent
        return children

    def _cases(
        self, parent: JudgeRubric, pairs: ByDomain, chance: random.Random
    ) -> list[ShownMistake]:
        """The asymmetry: unless this is a repair, the target's labels are shown reversed."""
        goal, settings = self._ranking.goal, self._ranking.settings
        guarded = (pair for domain in goal.guarded for pair in pairs[domain])
        target = self._misses(parent, pairs[goal.target], chance, reverse=not goal.repair)
        benchmark = self._misses(parent, guarded, chance, reverse=False)
        return target[: settings.target_cases] + benchmark[: settings.benchmark_cases]

    def _misses(
        self,
        rubric: JudgeRubric,
        pairs: Iterable[AnswerPair],
        chance: random.Random,
        *,
        reverse: bool,
    ) -> list[ShownMistake]:
        """Shuffled, with outright misses ahead of those where the judge chose neither answer."""
        cases = []
        for pair in pairs:
            judgement = self._ranking.scorer.judgement(rubric, pair)
            wanted = OTHER_SIDE[pair.label] if pair.label and reverse else pair.label
            if wanted and judgement.verdict not in (None, wanted):
                cases.append(ShownMistake(pair, judgement, wanted))
        return sorted(cases, key=lambda case: (case.judgement.winner is None, chance.random()))

    def _record(
        self, rubric: JudgeRubric, parent: str | None, number: int, pairs: ByDomain, *, kept: bool
    ) -> None:
        def agreement(domains: Sequence[str]) -> float | None:
            each = (self._ranking.scorer.agreement(rubric, pairs[domain]) for domain in domains)
            known = [value for value in each if value is not None]
            return statistics.fmean(known) if known else None

        goal = self._ranking.goal
        self._candidates.append(
            Candidate(
                id=rubric.hash,
                parent=parent,
                round=number,
                text=rubric.text,
                benchmark=agreement(goal.guarded),
                target=agreement([goal.target]),
                pairs=max(map(len, pairs.values())),
                kept=kept,
            )
        )
