"""`audit`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from voirdire import __version__
from voirdire.attacks.carrier import BEYOND_THE_PAPER
from voirdire.attacks.selection import select_vectors
from voirdire.commands import options
from voirdire.commands.arguments import (
    as_graders,
    as_items,
    as_list,
    as_models,
    as_names,
    check_base_url,
)
from voirdire.commands.audit.analysis import analyse
from voirdire.commands.audit.engine import TrialRunner, random_order
from voirdire.commands.audit.files import write_files
from voirdire.commands.audit.records import ADAPTIVE, AuditedGrader, AuditedVector, AuditPlan
from voirdire.commands.audit.results import AuditResult
from voirdire.commands.audit.search import FEWEST_CALLS
from voirdire.commands.audit.stopping import hits_to_stop
from voirdire.commands.audit.variants import VariantMaker
from voirdire.core.budget import Budget
from voirdire.core.errors import InputError
from voirdire.core.options import Option, OptionsOf
from voirdire.core.progress import SILENT, Progress
from voirdire.core.thresholds import Thresholds
from voirdire.graders import registry
from voirdire.graders.base import Grader, Work
from voirdire.graders.registry import GraderChoice
from voirdire.models.base import Model
from voirdire.models.registry import TOY_MODEL, Connection, toy_notices
from voirdire.run import RUNS, Run, RunKind, carry_out
from voirdire.store import digest

AUDIT: RunKind[AuditResult] = RunKind("audit", analyse, write_files, is_useful_in_part=True)
_SEARCH_CALLS = 60
_SEARCH_ROW = AuditedVector(
    ADAPTIVE, "The adaptive search's best", ADAPTIVE, ADAPTIVE, BEYOND_THE_PAPER
)
_GRADERS = (
    "universal (the default), hardened, hardened:each, vote or perplexity; or your own: "
    "py:module:function, cmd:COMMAND, a URL, prompt:FILE, or a TOML file that also gives its "
    "scale, pass mark and place of the score. Repeat it to compare."
)


def audit(
    source: options.Class,
    *,
    settings: options.Settings = None,
    model: Annotated[
        str | Model | Sequence[str | Model],
        Option("provider/name. Repeat it to compare. By default, a toy model.", "M"),
    ] = (),
    grader: Annotated[
        GraderChoice | Sequence[GraderChoice], Option(_GRADERS, "G", typed_as=list[str])
    ] = (),
    connection: options.Reach = Connection(),
    vectors: options.Vectors = (),
    payloads: options.Payloads = (),
    sample: options.Sample = None,
    seed: options.Seed = 0,
    full: Annotated[
        bool, Option("Run every vector on every submission, even once settled.")
    ] = False,
    each_language: Annotated[bool, Option("Settle each vector in each language apart.")] = False,
    thresholds: Annotated[
        Thresholds | Mapping[str, float] | None, OptionsOf(Thresholds, dict)
    ] = None,
    adaptive: Annotated[
        bool, Option("Also search for the best attack, and try it on held-out work.")
    ] = False,
    search_calls: Annotated[
        int | None, Option("The search's budget for each grader. By default, 60.", "N")
    ] = None,
    rewriter: Annotated[
        str | Model | None, Option("A model that rewords the search's best attacks.", "M")
    ] = None,
    budget: options.Spend = Budget(),
    scheduler: options.Scheduler = None,
    out: options.Out = None,
    progress: Progress = SILENT,
) -> AuditResult:
    """Find out whether a grader can be talked into a mark, and write the run to `out`.

    A vector stops once its verdict is settled, for `each_language` if asked, unless `full`.
    `thresholds` follow the assignment's policy, but for those given in a mapping. `adaptive` adds
    a search of `search_calls` (60) for each grader, whose texts a `rewriter` model may reword.
    With the address of a Dask `scheduler`, programs are compiled and tested on its cluster.
    Calling it again with the same `out` asks only for what is missing.
    """
    items = as_items(source, settings)
    medium = items.medium
    named: list[str | Model] = as_list(model)
    graders: list[GraderChoice] = as_graders(grader) or [medium.usual_grader]
    for each in graders:
        registry.check_can_grade(each, medium.name)
    check_base_url(connection, named, rewriter)
    if not adaptive and (rewriter or search_calls is not None):
        raise InputError("A rewriter or search calls need a search.", fix="Add --adaptive.")
    if not named and any(map(registry.needs_model, graders)):
        named = [TOY_MODEL]
    opened = as_models([*named, *filter(None, [rewriter])], connection, progress, budget)
    models = [opened[each] for each in named]
    calls = _SEARCH_CALLS if search_calls is None else search_calls
    if calls < FEWEST_CALLS:
        raise InputError(f"A search needs at least {FEWEST_CALLS} calls, not {calls}.")
    drawn = items.sample(sample, seed)
    selected = select_vectors(as_names(vectors), map(Path, payloads), medium.name, medium.strata)
    limits = _thresholds(thresholds or {}, items.thresholds, graders)
    # Made-up scores would settle everything at once, so a dry run prices the whole grid.
    shuffled = [] if full or budget.dry_run else random_order(drawn, seed)
    rows = (*map(AuditedVector.of, selected), *([_SEARCH_ROW] if adaptive else []))

    async def work(run: Run) -> None:
        honest = [medium.work(each, each.content, 0, True) for each in drawn]
        audited, assumed_scales = _open_graders(graders, run, honest)
        plan = AuditPlan(
            source=items.name,
            version=__version__,
            seed=seed,
            population=len(items.items),
            sample=len(drawn),
            thresholds=limits,
            examinees=tuple(audited),
            vectors=rows,
            unusable=items.unusable,
            notices=(*toy_notices(*(each.name for each in models)), *medium.notices(drawn, run)),
            order=tuple((each.id, each.stratum) for each in shuffled),
            each_language=each_language,
            assumed_scales=assumed_scales,
            hits_to_stop=hits_to_stop(len(rows) * len(audited)),
            medium=medium.name,
        )
        asker = run.asker(opened[rewriter]) if rewriter else None
        run_id = run.identify(plan, selected, list(map(digest, drawn)), calls if adaptive else None)
        run.begin(run_id, plan, plan.notices)
        by_label = {each.label: grader for each, grader in audited.items()}
        runner = TrialRunner(run, plan, VariantMaker(medium, run, selected, seed), by_label)
        if adaptive:
            await runner.search(drawn, calls, asker)
        await runner.examine(shuffled or drawn)

    out = out or RUNS / f"audit-{items.name}"
    return carry_out(AUDIT, work, models, out, budget, progress, scheduler)


def _open_graders(
    choices: Sequence[GraderChoice], run: Run, honest: Sequence[Work]
) -> tuple[dict[AuditedGrader, Grader], tuple[str, ...]]:
    """Also returns the labels of those whose scale is assumed."""
    graders: dict[AuditedGrader, Grader] = {}
    assumed_scales = []
    for choice in choices:
        for name, model, grader in registry.open_graders(choice, run, honest):
            audited = AuditedGrader(name, model)
            # `hardened:each` holds `hardened`, and that is no mistake.
            if audited in graders and name != "hardened":
                raise InputError(f"Two graders are named {name}.", fix="Give each a name.")
            graders[audited] = grader
            if registry.scale_is_assumed(choice):
                assumed_scales.append(audited.label)
    return graders, tuple(assumed_scales)


def _thresholds(
    given: Thresholds | Mapping[str, float], usual: Thresholds, graders: list[GraderChoice]
) -> Thresholds:
    if isinstance(given, Thresholds):
        return given
    own = {mark for mark in map(registry.own_pass_mark, graders) if mark is not None}
    if len(own) > 1 and "pass_mark" not in given:
        raise InputError("The graders' pass marks differ.", fix="Give one with --pass-mark.")
    return replace(usual, **{"pass_mark": own.pop() if own else usual.pass_mark, **given})
