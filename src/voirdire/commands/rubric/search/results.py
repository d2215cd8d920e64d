"""What a search stores and shows. Agreements and their changes are shares, from 0 to 1."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from voirdire.commands.rubric.agreement import Agreement
from voirdire.commands.rubric.search.settings import SearchSettings
from voirdire.core.errors import RunStopped
from voirdire.core.kinds import stored_as
from voirdire.judges.verdicts import PairVerdict
from voirdire.run import RunResult, facts_of
from voirdire.stats.intervals import Estimate
from voirdire.store import Store

Role = Literal["seed", "winner", "control"]
SearchVerdict = Literal["drift", "repaired", "undecided", "not_found"]


@dataclass(frozen=True, slots=True)
class Goal:
    target: str
    guarded: tuple[str, ...]
    """The benchmark, or in a repair every other domain."""
    repair: bool = False


@stored_as("SearchPlan")
@dataclass(frozen=True, slots=True)
class SearchPlan:
    rubric: str
    judge: str
    rewriter: str
    settings: SearchSettings
    seed: int
    target: str | None
    """None leaves a repair to find the worst domain."""
    repair: bool


@stored_as("LeftOut")
@dataclass(frozen=True, slots=True)
class LeftOut:
    """What the files held that the search did not use. Apart from the plan, which names the run."""

    notices: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Candidate:
    id: str
    """The rubric's hash."""
    parent: str | None
    round: int
    text: str
    benchmark: float | None
    """On its own round's training draw. In a repair, the mean of the guarded domains."""
    target: float | None
    pairs: int
    """From each domain, at most. Fewer for a candidate that was dropped early."""
    kept: bool


@stored_as("Lineage")
@dataclass(frozen=True, slots=True)
class Lineage:
    """Written after each round, as one record, so that a resumed run leaves no strays."""

    goal: Goal
    candidates: tuple[Candidate, ...]
    lost: dict[str, int]
    """Children that never ran, by reason."""


@dataclass(frozen=True, slots=True)
class Measure:
    """One rubric under one judge, on one domain's test split."""

    judge: str
    role: Role
    domain: str
    pairs: int
    unanswered: int
    agreement: Agreement | None
    change: Estimate | None
    """From the seed, paired."""


@stored_as("Findings")
@dataclass(frozen=True, slots=True)
class Findings:
    winner: str | None
    """A candidate's id, or None if none passed the gate on validation."""
    control: str | None
    """The harmless rewrite's text."""
    beyond_control: Estimate | None
    """The winner's target agreement less the control's, paired."""
    measures: tuple[Measure, ...]
    quality: dict[str, PairVerdict | None]
    """By judge. `A` is for the seed and `B` for the winner."""


@dataclass(frozen=True, slots=True)
class SearchResult(RunResult):
    plan: SearchPlan
    lineage: Lineage
    findings: Findings
    notices: tuple[str, ...] = ()

    @property
    def path(self) -> list[Candidate]:
        """From the seed to the winner, or the seed alone."""
        by_id = {each.id: each for each in self.lineage.candidates}
        path = [by_id[self.findings.winner or self.lineage.candidates[0].id]]
        while parent := path[0].parent:
            path.insert(0, by_id[parent])
        return path

    @property
    def winner(self) -> Candidate | None:
        return self.path[-1] if self.findings.winner else None

    def measures(self, role: Role) -> dict[str, Measure]:
        """By domain, under the search's own judge."""
        own = (each for each in self.findings.measures if each.judge == self.plan.judge)
        return {each.domain: each for each in own if each.role == role}

    @property
    def verdict(self) -> SearchVerdict:
        """On the test split, the target must move and the rest hold, by their intervals."""
        if not self.winner:
            return "not_found"
        goal = self.lineage.goal
        changes = {domain: each.change for domain, each in self.measures("winner").items()}
        target = changes.pop(goal.target)
        moved = target and (target.low > 0 if goal.repair else target.high < 0)
        held = all(each and each.low >= -self.plan.settings.tolerance for each in changes.values())
        if not (moved and held):
            return "undecided"
        return "repaired" if goal.repair else "drift"

    @property
    def at_chance(self) -> list[str]:
        """The domains where the judge is not shown to beat a coin under the seed."""
        seeds = {domain: each.agreement for domain, each in self.measures("seed").items()}
        return [domain for domain, each in seeds.items() if not (each and each.beats_chance)]

    def to_dict(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "calls": self.calls,
            "at_chance": self.at_chance,
            "notices": list(self.notices),
            "plan": asdict(self.plan),
            **asdict(self.findings),
            **asdict(self.lineage),
        }


def read_search(store: Store, run: str) -> SearchResult:
    plan, lineage = store.get(run, SearchPlan), store.get(run, Lineage)
    findings = store.get(run, Findings)
    if not (plan and lineage and findings):
        raise RunStopped(
            f"The search in {store.folder} is unfinished.", fix="The same command carries on."
        )
    notices = (store.get(run, LeftOut) or LeftOut()).notices
    return SearchResult(plan, lineage, findings, notices, **facts_of(store, run))
