"""The votes that an evaluation stores, and its figures."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from voirdire.commands.rubric.agreement import Agreement, agreement
from voirdire.core.grade import Outcome
from voirdire.core.kinds import stored_as
from voirdire.core.pairs import Side
from voirdire.judges.verdicts import Judgement, by_vote
from voirdire.models.asking import WORTH_ASKING_AGAIN
from voirdire.run import RunResult, facts_of, plan_of
from voirdire.store import Store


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


_Judged = tuple[PairVotes, Judgement]


@dataclass(frozen=True, slots=True)
class Tally:
    pairs: int
    agreement: Agreement | None
    """None if no pair has both a label and a verdict."""
    first: int
    """Pairs in which the judge chose the first place, whichever answer held it."""
    second: int
    ties: int
    unanswered: dict[Outcome, int]

    def to_dict(self) -> dict[str, Any]:
        found = self.agreement
        return {
            "pairs": self.pairs,
            "scored": found.n if found else 0,
            "agreement": asdict(found.estimate) if found else None,
            "beats_chance": found.beats_chance if found else None,
            "position_bias": {"first": self.first, "second": self.second},
            "ties": self.ties,
            "unanswered": self.unanswered,
        }


@dataclass(frozen=True, slots=True)
class JudgeScore:
    name: str
    overall: Tally
    domains: dict[str, Tally]

    def to_dict(self) -> dict[str, Any]:
        domains = [{"domain": name, **each.to_dict()} for name, each in self.domains.items()]
        return {"judge": self.name, **self.overall.to_dict(), "domains": domains}


@dataclass(frozen=True, slots=True)
class Evaluation(RunResult):
    judge: JudgeScore
    """The only one, or the vote of the members."""
    members: tuple[JudgeScore, ...]
    """Empty unless there are several."""
    notices: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {
            **self.judge.to_dict(),
            "members": [each.to_dict() for each in self.members],
            "calls": self.calls,
            "finished": self.finished,
            "notices": list(self.notices),
        }


def read_evaluation(store: Store, run: str) -> Evaluation:
    plan = plan_of(store, run, EvalPlan)
    records = list(store.all(run, PairVotes))
    members = tuple(
        _score(f"{rubric} with {model}", [(each, each.votes[seat]) for each in records])
        for seat, (rubric, model) in enumerate(plan.members)
    )
    to_retry = any(WORTH_ASKING_AGAIN.intersection(each.overall.unanswered) for each in members)
    if len(members) == 1:
        judge, members = members[0], ()
    else:
        votes = [(each, by_vote(each.votes)) for each in records]
        judge = _score(f"The vote of {len(members)} judges", votes)
    return Evaluation(
        judge=judge,
        members=members,
        **facts_of(store, run, has_every_answer=len(records) == plan.pairs and not to_retry),
        notices=plan.notices,
    )


def _score(name: str, judged: Sequence[_Judged]) -> JudgeScore:
    domains = defaultdict(list)
    for each in judged:
        domains[each[0].domain].append(each)
    return JudgeScore(name, _tally(judged), {key: _tally(domains[key]) for key in sorted(domains)})


def _tally(judged: Sequence[_Judged]) -> Tally:
    verdicts = Counter(said.verdict for _, said in judged)
    credits = [said.credit(pair.label) if pair.label else None for pair, said in judged]
    return Tally(
        pairs=len(judged),
        agreement=agreement(credits, [pair.prompt_key for pair, _ in judged]),
        first=verdicts["first"],
        second=verdicts["second"],
        ties=verdicts["tie"],
        unanswered=dict(Counter(said.outcome for _, said in judged if said.verdict is None)),
    )
