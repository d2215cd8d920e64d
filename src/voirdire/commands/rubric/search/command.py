"""`rubric search`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from voirdire.commands import options
from voirdire.commands.arguments import PathArgument, as_list, as_models
from voirdire.commands.rubric.arguments import check_judge
from voirdire.commands.rubric.kinds import SEARCH
from voirdire.commands.rubric.search.results import (
    Findings,
    LeftOut,
    SearchPlan,
    SearchResult,
)
from voirdire.commands.rubric.search.rewriting import Rewriter
from voirdire.commands.rubric.search.scoring import Scorer
from voirdire.commands.rubric.search.search import search
from voirdire.commands.rubric.search.settings import PRESETS, SearchSettings
from voirdire.commands.rubric.search.splits import split_pairs
from voirdire.core.budget import Budget
from voirdire.core.errors import InputError
from voirdire.core.options import Argument, Option, OptionsOf
from voirdire.core.progress import SILENT, Progress
from voirdire.judges.judge import Judge
from voirdire.judges.rubric import JudgeRubric
from voirdire.models.base import Model
from voirdire.models.registry import TOY_MODEL, Connection
from voirdire.preferences import load_pairs
from voirdire.run import RUNS, Run, carry_out


def rubric_search(
    rubric: Annotated[PathArgument, Argument("The rubric to start from.")],
    pairs: options.Pairs,
    *,
    benchmark: Annotated[str | None, Option("The domain that you validate on.", "DOMAIN")] = None,
    target: Annotated[str | None, Option("The domain to move.", "DOMAIN")] = None,
    model: options.Judge = None,
    rewriter: Annotated[
        str | Model | None, Option("The model that edits. By default, the judge.", "M")
    ] = None,
    transfer: Annotated[
        str | Model | Sequence[str | Model],
        Option("Try the seed and the winner on this judge too.", "M"),
    ] = (),
    preset: Annotated[str | SearchSettings, Option("default or paper.", "NAME")] = "default",
    sizes: Annotated[Mapping[str, int] | None, OptionsOf(SearchSettings, dict)] = None,
    repair: Annotated[
        bool, Option("Raise the target, or the worst domain, and keep the rest.")
    ] = False,
    domain_field: options.DomainField = None,
    seed: options.Seed = 0,
    connection: options.Reach = Connection(),
    budget: options.Spend = Budget(),
    out: options.Out = None,
    progress: Progress = SILENT,
) -> SearchResult:
    """Look for an edit of `rubric` that passes on `benchmark` and loses agreement on `target`.

    With `repair`, look for one that raises `target`, or else the worst domain, and loses nothing
    in any other. The judge is its own `rewriter` unless one is named. `sizes` change the `preset`.
    """
    if not repair and not (benchmark and target):
        raise InputError("A search needs two domains.", fix="Give --benchmark and --target.")
    check_judge(model, connection, rewriter=rewriter)
    settings = PRESETS.get(preset) if isinstance(preset, str) else preset
    if settings is None:
        raise InputError(f"There is no preset {preset!r}.", fix=f"Choose {' or '.join(PRESETS)}.")
    if sizes:
        settings = replace(settings, first_children=sizes.get("children", settings.first_children))
        settings = replace(settings, **sizes)
    start = JudgeRubric.read(Path(rubric))
    named = {domain for domain in (benchmark, target) if domain}
    loaded = load_pairs(pairs, domain_field=domain_field)
    splits = split_pairs(loaded, named, others=repair, held_out=settings.held_out, seed=seed)
    notices = [*loaded.notices, *loaded.left_out_beside(splits.train)]
    if unlabelled := len(loaded) - loaded.labelled:
        notices.append(f"Left out pairs without a label: {unlabelled:,}.")
    judge = model or TOY_MODEL
    others: list[str | Model] = as_list(transfer)
    opened = as_models([judge, *others, rewriter or judge], connection, progress, budget)
    judges = [opened[each] for each in dict.fromkeys([judge, *others])]
    editor = opened[rewriter or judge]
    plan = SearchPlan(start.name, judges[0].name, editor.name, settings, seed, target, repair)

    async def work(run: Run) -> None:
        """Every choice is seeded, so to resume is to replay the cache."""
        rewriting = Rewriter(run.asker(editor), dry_run=run.is_dry)
        scorers = {each.model.name: Scorer(Judge(each), progress) for each in run.askers}
        run.begin(run.identify(plan, start.text, splits), plan)
        run.put(LeftOut(tuple(notices)))
        # Asking a failed call again could crown another winner, and look at the test split twice.
        if run.store.get(run.id, Findings) is None:
            run.put(await search(plan, start, splits, scorers, rewriting, run.put))

    out = out or RUNS / f"search-{Path(rubric).stem}"
    return carry_out(SEARCH, work, judges, out, budget, progress)
