"""`rubric_eval`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from voirdire.commands.arguments import PathArgument, as_list, as_models, check_base_url
from voirdire.commands.rubric.arguments import reported_store
from voirdire.commands.rubric.eval.judging import judge_all
from voirdire.commands.rubric.eval.results import Evaluation, read_evaluation
from voirdire.core.budget import Budget
from voirdire.core.concurrency import run_to_end
from voirdire.core.errors import InputError
from voirdire.core.progress import SILENT, Progress
from voirdire.judges.rubric import JudgeRubric
from voirdire.models.base import Model
from voirdire.models.registry import TOY_MODEL, Connection
from voirdire.preferences import load_pairs


def rubric_eval(
    rubrics: PathArgument | Sequence[PathArgument],
    pairs: PathArgument | Sequence[PathArgument],
    *,
    model: str | Model | Sequence[str | Model] | None = None,
    connection: Connection = Connection(),
    domain_field: str | None = None,
    sample: int | None = None,
    seed: int = 0,
    budget: Budget = Budget(),
    out: PathArgument | None = None,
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
    with reported_store(out, f"rubric-eval-{Path(read[0].name).stem}", budget, progress) as store:
        run = run_to_end(judge_all(read, models, loaded, store, budget, progress))
        return read_evaluation(store, run)


def _read_rubrics(paths: Sequence[PathArgument]) -> list[JudgeRubric]:
    if not paths:
        raise InputError("There is no rubric to evaluate.")
    rubrics = [JudgeRubric.read(Path(path)) for path in paths]
    if len({each.name for each in rubrics}) == len(rubrics):
        return rubrics
    return [replace(each, name=str(path)) for each, path in zip(rubrics, paths, strict=True)]
