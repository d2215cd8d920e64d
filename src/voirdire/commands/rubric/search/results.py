"""What a finished search shows, read from the store."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from voirdire.commands.rubric.search.records import (
    Candidate,
    Findings,
    LeftOut,
    Lineage,
    Measure,
    Role,
    SearchPlan,
)
from voirdire.core.errors import RunStopped
from voirdire.run import RunResult, facts_of
from voirdire.store import Store

SearchVerdict = Literal["drift", "repaired", "undecided", "not_found"]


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
