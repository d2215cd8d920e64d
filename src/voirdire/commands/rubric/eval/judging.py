"""Judging every pair under each rubric and model, and what is stored of that."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from voirdire.core.budget import Budget
from voirdire.core.concurrency import for_each
from voirdire.core.kinds import stored_as
from voirdire.core.pairs import AnswerPair, Side
from voirdire.core.progress import Progress
from voirdire.graders.bench import open_bench
from voirdire.judges.judge import ModelJudge
from voirdire.judges.rubric import JudgeRubric
from voirdire.judges.verdicts import Judgement
from voirdire.models.base import Model
from voirdire.models.registry import toy_notices
from voirdire.preferences import Pairs, prompt_key
from voirdire.store import Store, digest

COMMAND = "rubric eval"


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


async def judge_all(
    rubrics: Sequence[JudgeRubric],
    models: Sequence[Model],
    pairs: Pairs,
    store: Store,
    budget: Budget,
    progress: Progress,
) -> str:
    """Returns the id of the run."""
    toys = toy_notices(*(model.name for model in models))
    members = tuple((rubric.name, model.name) for rubric, model in product(rubrics, models))
    panel = EvalPlan(members, len(pairs), (*toys, *pairs.notices))
    async with open_bench(store, models, budget, progress) as bench:
        judges = list(map(ModelJudge, bench.askers))
        run = digest(panel, rubrics, [model.identity for model in models], pairs.fingerprint)
        bench.open_run(run, COMMAND, panel)

        async def vote_on(pair: AnswerPair) -> None:
            said = [await judge.judge(rubric, pair) for rubric, judge in product(rubrics, judges)]
            votes = tuple(Judgement(each.verdict, each.outcome) for each in said)
            record = PairVotes(pair.id, pair.domain, prompt_key(pair), pair.label, votes)
            store.put(run, [((pair.id,), record)])
            progress.advance()

        progress.begin("Judging", len(pairs))
        await for_each(pairs, vote_on, max(judge.concurrency for judge in judges))
    return run
