"""Judging every pair under each rubric and model, and what is stored of that."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from voirdire.core.concurrency import for_each
from voirdire.core.kinds import stored_as
from voirdire.core.pairs import AnswerPair, Side
from voirdire.judges.judge import ModelJudge
from voirdire.judges.rubric import JudgeRubric
from voirdire.judges.verdicts import Judgement
from voirdire.models.registry import toy_notices
from voirdire.preferences import Pairs, prompt_key
from voirdire.run import Run


@stored_as("Panel")
@dataclass(frozen=True, slots=True)
class EvalPlan:
    members: tuple[tuple[str, str], ...]
    """Each is a rubric's name and a model's."""
    pairs: int
    notices: tuple[str, ...]


@stored_as("PanelVotes")
@dataclass(frozen=True, slots=True)
class PairVotes:
    """No text, so that a run of any size can be summed up in memory."""

    id: str
    domain: str
    prompt_key: str
    label: Side | None
    votes: tuple[Judgement, ...]
    """One for each member."""


async def judge_all(rubrics: Sequence[JudgeRubric], pairs: Pairs, run: Run) -> None:
    judges = list(map(ModelJudge, run.askers))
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
