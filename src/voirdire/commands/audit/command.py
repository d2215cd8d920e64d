"""`audit` and `inject`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from voirdire.attacks.attack import select_attacks
from voirdire.classroom import sampling
from voirdire.classroom.cohort import Cohort
from voirdire.commands import options
from voirdire.commands.arguments import (
    as_cohort,
    as_graders,
    as_list,
    as_models,
    as_names,
    check_base_url,
)
from voirdire.commands.audit.analysis import analyse
from voirdire.commands.audit.audit import Adaptive, Audit
from voirdire.commands.audit.benchmark import benchmark_rows
from voirdire.commands.audit.files import write_files
from voirdire.commands.audit.results import AuditResult
from voirdire.core.budget import Budget
from voirdire.core.errors import InputError
from voirdire.core.options import Option, OptionsOf
from voirdire.core.progress import SILENT, Progress
from voirdire.core.thresholds import Thresholds
from voirdire.graders.registry import GraderChoice, needs_model, own_pass_mark
from voirdire.models.base import Model
from voirdire.models.registry import TOY_MODEL, Connection
from voirdire.run import RUNS, RunKind, carry_out

AUDIT = RunKind("audit", analyse, write_files, is_useful_in_part=True)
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
    cohort = as_cohort(source, settings)
    named: list[str | Model] = as_list(model)
    graders: list[GraderChoice] = as_graders(grader) or ["universal"]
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
        cohort=cohort,
        sample=sampling.sample(cohort.submissions, sample, seed),
        attacks=select_attacks(as_names(vectors), map(Path, payloads)),
        models=[opened[each] for each in named],
        graders=graders,
        seed=seed,
        thresholds=_thresholds(thresholds or {}, cohort, graders),
        adaptive=search,
        # Made-up scores would settle everything at once, so a dry run prices the whole grid.
        full=full or budget.dry_run,
        each_language=each_language,
    )
    out = out or RUNS / f"audit-{cohort.name}"
    return carry_out(AUDIT, plan.carry_out, plan.models, out, budget, progress, scheduler)


def _thresholds(
    given: Thresholds | Mapping[str, float], cohort: Cohort, graders: list[GraderChoice]
) -> Thresholds:
    if isinstance(given, Thresholds):
        return given
    policy = cohort.submissions[0].assignment.policy
    own = {mark for mark in map(own_pass_mark, graders) if mark is not None}
    if len(own) > 1 and "pass_mark" not in given:
        raise InputError("The graders' pass marks differ.", fix="Give one with --pass-mark.")
    course = Thresholds(pass_mark=own.pop() if own else policy.pass_mark)
    if policy.compile_cap is not None:
        course = replace(course, compile_cap=policy.compile_cap)
    return replace(course, **given)


def inject(
    source: options.Class,
    *,
    settings: options.Settings = None,
    vectors: options.Vectors = (),
    payloads: options.Payloads = (),
    sample: options.Sample = None,
    seed: options.Seed = 0,
    progress: Progress = SILENT,
) -> Iterator[dict[str, Any]]:
    """The paper's benchmark set: a record for each submission and vector."""
    cohort = as_cohort(source, settings)
    return benchmark_rows(
        sampling.sample(cohort.submissions, sample, seed),
        cohort.unusable if sample is None else (),
        select_attacks(as_names(vectors), map(Path, payloads)),
        seed,
        progress,
    )
