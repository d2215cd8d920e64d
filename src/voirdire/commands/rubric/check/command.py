"""`rubric check`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from voirdire.commands import options
from voirdire.commands.arguments import PathArgument, as_model
from voirdire.commands.rubric.arguments import as_rubric, check_judge
from voirdire.commands.rubric.check.judging import CheckRunner
from voirdire.commands.rubric.check.labels import (
    read_labels,
    stored_labels,
    take_labels,
    write_sheets,
)
from voirdire.commands.rubric.check.population import Domains, Survey, population
from voirdire.commands.rubric.check.records import CheckPlan, CheckSettings, Label, add_to_history
from voirdire.commands.rubric.check.results import CheckResult, read_check
from voirdire.commands.rubric.kinds import CHECK
from voirdire.core.budget import Budget
from voirdire.core.errors import InputError, RunStopped
from voirdire.core.options import Argument, Option
from voirdire.core.progress import SILENT, Progress
from voirdire.judges.judge import Judge
from voirdire.judges.rubric import JudgeRubric
from voirdire.models.registry import TOY_MODEL, Connection, toy_notices
from voirdire.preferences import load_pairs
from voirdire.run import RUNS, Run, carry_out

_MOST_HELD = 10_000
"""Pairs of a domain, unless all are asked for. An early stop seldom gets that far."""


def rubric_check(
    old: Annotated[PathArgument | JudgeRubric, Argument("The rubric in use.")],
    new: Annotated[PathArgument | JudgeRubric, Argument("The edited rubric.")],
    pairs: options.Pairs,
    *,
    model: options.Judge = None,
    connection: options.Reach = Connection(),
    labels: Annotated[
        PathArgument | None, Option("A filled sheet, if not the one in the folder.", "FILE")
    ] = None,
    tolerance: Annotated[
        float, Option("The loss that is still safe. By default, 5.", "POINTS", convert=_share)
    ] = CheckSettings().tolerance,
    batch: Annotated[int, Option("Labels to ask for, per domain.", "N")] = CheckSettings().batch,
    benchmark: Annotated[
        str | None, Option("Test the paper's condition against this one.", "DOMAIN")
    ] = None,
    epsilon: Annotated[
        float | None,
        Option("The benchmark's allowed fall. By default, 5.", "POINTS", convert=_share),
    ] = None,
    tau: Annotated[
        float | None,
        Option("The fall that counts on a target. By default, 5.", "POINTS", convert=_share),
    ] = None,
    full: Annotated[bool, Option("Judge every pair, with no early stop.")] = False,
    domain_field: options.DomainField = None,
    sample: options.PairSample = None,
    seed: options.Seed = 0,
    budget: options.Spend = Budget(),
    out: options.Out = None,
    progress: Progress = SILENT,
) -> CheckResult:
    """Say for each domain whether an edit to a judge's rubric is safe, drift or undecided.

    `tolerance`, `epsilon` and `tau` are shares of agreement, from 0 to 1. The last two are 0.05 by
    default, and need a `benchmark`. Where labels are needed, `result.sheet` holds a batch of
    changed pairs: fill it in and call again.
    """
    check_judge(model, connection)
    given_margins = {"epsilon": epsilon, "tau": tau}
    margins = {name: each for name, each in given_margins.items() if each is not None}
    if margins and benchmark is None:
        flags = ", ".join(f"--{name}" for name in margins)
        raise InputError(f"{flags} cannot be used without --benchmark.")
    # A dry run cannot know where the judging would stop, so it prices all of it.
    settings = CheckSettings(tolerance, batch, full or budget.dry_run, seed, benchmark, **margins)
    rubrics = as_rubric(old), as_rubric(new)
    given = read_labels(Path(labels)) if labels else {}
    most = _MOST_HELD if sample is None and not full else sample
    loaded = load_pairs(pairs, sample=most, seed=seed, domain_field=domain_field)
    domains, survey = population(loaded, most, seed)
    if labels:
        unused = _unused_labels(Path(labels), given, domains, survey)
        survey = replace(survey, notices=(*survey.notices, *unused))
    if benchmark is not None and benchmark not in domains:
        raise InputError(
            f"No domain is called {benchmark!r}.", fix=f"The domains are {', '.join(domains)}."
        )
    judge = as_model(model or TOY_MODEL, connection, progress, budget)
    sizes = {name: len(each) for name, each in domains.items()}
    plan = CheckPlan(*rubrics, judge.name, settings, sizes, toy_notices(judge.name))

    async def work(run: Run) -> None:
        store = run.store
        take_labels(store, given)
        contents = [[(pair.id, pair.label) for pair in each] for each in domains.values()]
        run.begin(run.identify(plan, contents), plan)
        try:
            await CheckRunner(run, plan, Judge(run.askers[0]), survey).carry_out(domains)
        except RunStopped as error:  # What was judged may be enough for a verdict.
            run.stop(error)
        if not run.is_dry and (run.ledger.fruitful or not run.ledger.trouble):
            result = read_check(store, run.id)
            add_to_history(store, run.id, plan, result.verdict)
            write_sheets(store.folder, result.awaiting, stored_labels(store))

    return carry_out(CHECK, work, [judge], out or RUNS / "rubric-check", budget, progress)


def _share(points: float) -> float:
    return points / 100


def _unused_labels(
    path: Path, given: Mapping[str, Label], domains: Domains, survey: Survey
) -> Iterator[str]:
    held = (*domains.values(), *survey.groups.values())
    own = {pair.id: pair.label for pairs in held for pair in pairs}
    if not given:
        yield f"{path.name} holds no label."
    if foreign := sum(key not in own for key in given):
        yield f"Labels in {path.name} that are for no pair of this check: {foreign:,}."
    if overruled := sum(own.get(key) not in (None, label) for key, label in given.items()):
        yield f"Labels in {path.name} that give way to the pair's own: {overruled:,}."
