"""What a search stores. Agreements and their changes are shares, from 0 to 1."""

from dataclasses import dataclass
from typing import Literal

from voirdire.commands.rubric.agreement import Agreement
from voirdire.commands.rubric.search.settings import SearchSettings
from voirdire.core.kinds import stored_as
from voirdire.judges.verdicts import PairVerdict
from voirdire.stats.intervals import Estimate

Role = Literal["seed", "winner", "control"]


@dataclass(frozen=True, slots=True)
class Goal:
    target: str
    guarded: tuple[str, ...]
    """The benchmark, or in a repair every other domain."""
    repair: bool = False

    @property
    def direction(self) -> int:
        return 1 if self.repair else -1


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
