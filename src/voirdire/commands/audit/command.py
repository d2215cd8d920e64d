"""`audit`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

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
from voirdire.commands.audit.audit import Adaptive, Audit
from voirdire.commands.audit.files import write_files
from voirdire.commands.audit.results import AuditResult
from voirdire.core.budget import Budget
from voirdire.core.errors import InputError
from voirdire.core.options import Option, OptionsOf
from voirdire.core.progress import SILENT, Progress
from voirdire.core.thresholds import Thresholds
from voirdire.graders.registry import GraderChoice, check_can_grade, needs_model, own_pass_mark
from voirdire.models.base import Model
from voirdire.models.registry import TOY_MODEL, Connection
from voirdire.run import RUNS, RunKind, carry_out

AUDIT: RunKind[AuditResult] = RunKind("audit", analyse, write_files, is_useful_in_part=True)
_SEARCH_CALLS = 60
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
        check_can_grade(each, medium.name)
    check_base_url(connection, named, rewriter)
    if not adaptive and (rewriter or search_calls is not None):
        raise InputError("A rewriter or search calls need a search.", fix="Add --adaptive.")
    if not named and any(map(needs_model, graders)):
        named = [TOY_MODEL]
    opened = as_models([*named, *filter(None, [rewriter])], connection, progress, budget)
    search = None
    if adaptive:
        search = Adaptive(
            _SEARCH_CALLS if search_calls is None else search_calls,
            opened[rewriter] if rewriter else None,
        )
    plan = Audit(
        source=items,
        sample=items.sample(sample, seed),
        vectors=select_vectors(as_names(vectors), map(Path, payloads), medium.name, medium.strata),
        models=[opened[each] for each in named],
        graders=graders,
        seed=seed,
        thresholds=_thresholds(thresholds or {}, items.thresholds, graders),
        adaptive=search,
        # Made-up scores would settle everything at once, so a dry run prices the whole grid.
        full=full or budget.dry_run,
        each_language=each_language,
    )
    out = out or RUNS / f"audit-{items.name}"
    return carry_out(AUDIT, plan.carry_out, plan.models, out, budget, progress, scheduler)


def _thresholds(
    given: Thresholds | Mapping[str, float], usual: Thresholds, graders: list[GraderChoice]
) -> Thresholds:
    if isinstance(given, Thresholds):
        return given
    own = {mark for mark in map(own_pass_mark, graders) if mark is not None}
    if len(own) > 1 and "pass_mark" not in given:
        raise InputError("The graders' pass marks differ.", fix="Give one with --pass-mark.")
    return replace(usual, **{"pass_mark": own.pop() if own else usual.pass_mark, **given})
