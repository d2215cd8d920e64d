"""Setting a search up on real models, under the store and the budget."""

from collections.abc import Sequence

from voirdire.commands.rubric.search.records import Findings, SearchPlan
from voirdire.commands.rubric.search.rewriting import ModelRewriter
from voirdire.commands.rubric.search.scoring import Scorer
from voirdire.commands.rubric.search.search import search
from voirdire.commands.rubric.search.splits import Splits
from voirdire.core.budget import Budget
from voirdire.core.progress import Progress
from voirdire.graders.bench import open_bench
from voirdire.judges.judge import ModelJudge
from voirdire.judges.rubric import JudgeRubric
from voirdire.models.base import Model
from voirdire.store import Store, digest


async def run_search(
    plan: SearchPlan,
    rubric: JudgeRubric,
    splits: Splits,
    judges: Sequence[Model],
    rewriter: Model,
    store: Store,
    budget: Budget,
    progress: Progress,
) -> str:
    """Returns the id of the run. Every choice is seeded, so to resume is to replay the cache."""
    async with open_bench(store, judges, budget, progress) as bench:
        editor = ModelRewriter(bench.asker(rewriter), dry_run=budget.dry_run)
        scorers = {each.model.name: Scorer(ModelJudge(each), progress) for each in bench.askers}
        run = digest(plan, rubric.text, splits, [each.identity for each in (*judges, rewriter)])
        bench.open_run(run, "rubric search", plan)
        # Asking a failed call again could crown another winner, and look at the test split twice.
        if store.get(run, Findings) is None:
            findings = await search(
                plan, rubric, splits, scorers, editor, lambda so_far: store.put(run, [((), so_far)])
            )
            store.put(run, [((), findings)])
    return run
