"""`rubric_eval`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Annotated

from voirdire.commands import options
from voirdire.commands.arguments import PathArgument, as_list, as_models, check_base_url
from voirdire.commands.rubric.eval.results import EvalPlan, Evaluation, PairVotes
from voirdire.commands.rubric.kinds import EVAL
from voirdire.core.budget import Budget
from voirdire.core.concurrency import for_each
from voirdire.core.errors import InputError
from voirdire.core.options import Argument, Option
from voirdire.core.pairs import AnswerPair
from voirdire.core.progress import SILENT, Progress
from voirdire.judges.judge import Judge
from voirdire.judges.rubric import JudgeRubric
from voirdire.judges.verdicts import Judgement
from voirdire.models.base import Model
from voirdire.models.registry import TOY_MODEL, Connection, toy_notices
from voirdire.preferences import Pairs, load_pairs, prompt_key
from voirdire.run import RUNS, Run, carry_out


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
    loaded = load_pairs(pairs, sample=sample, seed=seed, domain_field=domain_field)
    named: list[str | Model] = as_list(model or TOY_MODEL)
    models = list(as_models(named, connection, progress, budget).values())
    out = out or RUNS / f"rubric-eval-{Path(read[0].name).stem}"
    return carry_out(EVAL, partial(_judge_all, read, loaded), models, out, budget, progress)


def _read_rubrics(paths: Sequence[PathArgument]) -> list[JudgeRubric]:
    if not paths:
        raise InputError("There is no rubric to evaluate.")
    rubrics = [JudgeRubric.read(Path(path)) for path in paths]
    if len({each.name for each in rubrics}) == len(rubrics):
        return rubrics
    return [replace(each, name=str(path)) for each, path in zip(rubrics, paths, strict=True)]


async def _judge_all(rubrics: Sequence[JudgeRubric], pairs: Pairs, run: Run) -> None:
    judges = list(map(Judge, run.askers))
    models = [each.model.name for each in run.askers]
    members = tuple(product((rubric.name for rubric in rubrics), models))
    plan = EvalPlan(members, len(pairs), (*toy_notices(*models), *pairs.notices))
    run.begin(run.identify(plan, rubrics, pairs.fingerprint), plan)

    async def vote_on(pair: AnswerPair) -> None:
        said = [await judge.judge(rubric, pair) for rubric, judge in product(rubrics, judges)]
        votes = tuple(Judgement(each.verdict, each.outcome) for each in said)
        run.put(PairVotes(pair.id, pair.domain, prompt_key(pair), pair.label, votes), pair.id)
        run.progress.advance()

    run.progress.begin("Judging", len(pairs))
    await for_each(pairs, vote_on, run.ledger.calls_at_once)
