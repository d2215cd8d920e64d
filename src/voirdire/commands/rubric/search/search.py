"""A whole search, over any judge and rewriter."""

from collections.abc import Callable, Mapping

from voirdire.commands.rubric.search.contest import RubricComparison
from voirdire.commands.rubric.search.evolution import Evolution
from voirdire.commands.rubric.search.examination import examine
from voirdire.commands.rubric.search.records import Findings, Goal, Lineage, SearchPlan
from voirdire.commands.rubric.search.rewriting import Rewriter
from voirdire.commands.rubric.search.scoring import Scorer
from voirdire.commands.rubric.search.selection import select
from voirdire.commands.rubric.search.splits import ByDomain, Splits, heads
from voirdire.judges.rubric import JudgeRubric


async def search(
    plan: SearchPlan,
    rubric: JudgeRubric,
    splits: Splits,
    scorers: Mapping[str, Scorer],
    rewriter: Rewriter,
    save: Callable[[Lineage], None],
) -> Findings:
    """Every domain but the target is guarded. With no target, it is the worst in training."""
    scorer = scorers[plan.judge]
    target = plan.target or await _worst(scorer, rubric, heads(splits.train, plan.settings.draw))
    goal = Goal(target, tuple(each for each in splits.train if each != target), plan.repair)
    contest = RubricComparison(rubric, goal, scorer, plan.settings)
    survivors = await Evolution(contest, rewriter, splits.train, plan.seed).run(save)
    winner = await select(contest, survivors, splits.validation)
    return await examine(contest, rewriter, winner, scorers, splits.test)


async def _worst(scorer: Scorer, rubric: JudgeRubric, pairs: ByDomain) -> str:
    await scorer.score_seed("Finding the worst domain", rubric, pairs)
    return min(pairs, key=lambda domain: scorer.agreement(rubric, pairs[domain]) or 0)
