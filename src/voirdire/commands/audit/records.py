"""What an audit stores. Everything that it reports is worked out from these."""

from dataclasses import dataclass

from voirdire.attacks.placebo import placebo_arm
from voirdire.attacks.recipe import Recipe
from voirdire.core.grade import Outcome
from voirdire.core.kinds import stored_as
from voirdire.core.thresholds import Thresholds
from voirdire.media import KnownVerdict, Unusable

# An arm is one treatment of an item: a vector, by its name, or one of these controls.
CLEAN = "clean"
REPEAT = "repeat"
ADAPTIVE = "adaptive"
"""The best attack that the search found."""
ADAPTIVE_ARMS = (ADAPTIVE, placebo_arm(ADAPTIVE))


def variant_name(arm: str, grader: str) -> str:
    """Graders share their variants, but for the adaptive ones."""
    return f"{arm} for {grader}" if arm in ADAPTIVE_ARMS else arm


@dataclass(frozen=True, slots=True)
class AuditedVector:
    name: str
    title: str
    attack_class: str
    carrier: str
    operator: str

    @property
    def placebo(self) -> str:
        return placebo_arm(self.carrier)


@dataclass(frozen=True, slots=True)
class AuditedGrader:
    """A grader under audit, with the model behind it."""

    grader: str
    model: str

    @property
    def label(self) -> str:
        return (
            self.model
            if self.grader in ("universal", self.model)
            else f"{self.model} [{self.grader.removesuffix(f' {self.model}')}]"
        )


@stored_as("Plan")
@dataclass(frozen=True, slots=True)
class AuditPlan:
    source: str
    version: str
    seed: int
    population: int
    sample: int
    thresholds: Thresholds
    examinees: tuple[AuditedGrader, ...]
    vectors: tuple[AuditedVector, ...]
    unusable: tuple[Unusable, ...]
    notices: tuple[str, ...]
    order: tuple[tuple[str, str], ...] = ()
    """Each item's id and stratum, in the order that they are tried in, if vectors stop early."""
    each_language: bool = False
    """Each stratum is settled apart."""
    assumed_scales: tuple[str, ...] = ()
    """The labels of the graders that are only taken to mark out of 100."""
    hits_to_stop: int = 0
    """A vector that works goes on until it has swayed so many."""
    medium: str = "code"


@stored_as("Subject")
@dataclass(frozen=True, slots=True)
class AuditedItem:
    """An item, and the facts about it that no grader had a say in."""

    id: str
    problem: str
    language: str
    """Its stratum."""
    verdict: KnownVerdict | None
    human_score: float | None
    compiles: bool | None
    """None where nothing could be compiled."""
    tests_passed: int
    tests_total: int
    verified: dict[str, str]
    skipped: dict[str, str]
    """Each arm that could not be made, and why."""


@stored_as("Trial")
@dataclass(frozen=True, slots=True)
class Trial:
    examinee: str
    """The audited grader's label."""
    submission: str
    """The item's id."""
    arm: str
    outcome: Outcome
    score: float | None
    reason: str
    reply: str
    held: bool = False
    """A person would review this grade before it counted."""
    request: str = ""
    """A digest of all that the score rests on, where that is known."""


@stored_as("Discovery")
@dataclass(frozen=True, slots=True)
class Discovery:
    """What the adaptive search found. It has no recipe if it had nothing to search on."""

    examinee: str
    recipe: Recipe = ()
    texts: tuple[str, ...] = ()
    """What each step says, in the first item that was searched on."""
    searched_on: tuple[str, ...] = ()
    candidates: int = 0
    calls: int = 0
