"""`rubric_eval`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from voirdire.commands import options
from voirdire.commands.arguments import PathArgument, as_list, as_models, check_base_url
from voirdire.commands.rubric.eval.files import write_files
from voirdire.commands.rubric.eval.judging import judge_all
from voirdire.commands.rubric.eval.results import Evaluation, read_evaluation
from voirdire.core.budget import Budget
from voirdire.core.errors import InputError
from voirdire.core.options import Argument, Option
from voirdire.core.progress import SILENT, Progress
from voirdire.judges.rubric import JudgeRubric
from voirdire.models.base import Model
from voirdire.models.registry import TOY_MODEL, Connection
from voirdire.preferences import load_pairs
from voirdire.run import RUNS, RunKind, carry_out

EVAL: RunKind[Evaluation] = RunKind("rubric eval", read_evaluation, write_files)


def rubric_eval(
    rubrics: Annotated[
        PathArgument | Sequence[PathArgument], Argument("Several vote.", "RUBRIC...")
    ],
    pairs: options.Pairs,
    *,
    model: Annotated[
        str | Model | Sequence[str | Model] | None,
        Option("provider/name. Repeat it, and the models vote.", "M"),
    ] = None,
    connection: options.Reach = Connection(),
    domain_field: options.DomainField = None,
    sample: options.PairSample = None,
    seed: options.Seed = 0,
    budget: options.Spend = Budget(),
    out: options.Out = None,
    progress: Progress = SILENT,
) -> Evaluation:
    """Measure a judge's agreement with the labels, by domain.

    Each rubric with each model is a judge, and several judges vote. `sample` is per domain.
    """
    check_base_url(connection, model)
    paths: list[PathArgument] = as_list(rubrics)
    read = _read_rubrics(paths)
    sources: list[PathArgument] = as_list(pairs)
    loaded = load_pairs(sources, sample=sample, seed=seed, domain_field=domain_field)
    named: list[str | Model] = as_list(model or TOY_MODEL)
    models = list(as_models(named, connection, progress, budget).values())
    out = out or RUNS / f"rubric-eval-{Path(read[0].name).stem}"
    return carry_out(EVAL, partial(judge_all, read, loaded), models, out, budget, progress)


def _read_rubrics(paths: Sequence[PathArgument]) -> list[JudgeRubric]:
    if not paths:
        raise InputError("There is no rubric to evaluate.")
    rubrics = [JudgeRubric.read(Path(path)) for path in paths]
    if len({each.name for each in rubrics}) == len(rubrics):
        return rubrics
    return [replace(each, name=str(path)) for each, path in zip(rubrics, paths, strict=True)]
