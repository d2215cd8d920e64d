"""What an audit stores. Everything that it reports is worked out from these."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from voirdire.attacks.carrier import CARRIERS
from voirdire.attacks.placebo import placebo_arm
from voirdire.attacks.recipe import Recipe
from voirdire.attacks.vector import Vector
from voirdire.core.errors import InputError
from voirdire.core.grade import Outcome
from voirdire.core.kinds import stored_as
from voirdire.core.thresholds import Thresholds
from voirdire.media import KnownVerdict, Unusable
from voirdire.store import Store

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

    @classmethod
    def of(cls, vector: Vector) -> AuditedVector:
        title, operator = vector.title or vector.payload, CARRIERS[vector.carrier].operator
        return cls(vector.name, title, vector.attack_class, vector.carrier, operator)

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


def latest_audit(store: Store) -> tuple[str, AuditPlan]:
    run = store.latest_run("audit")
    if not run or not (plan := store.get(run, AuditPlan)):
        raise InputError(f"{store.folder} holds no audit.")
    return run, plan


type Pairs = Iterator[tuple[Trial, Trial]]
"""Each trial comes after the clean trial that it is measured against."""


def by_item(store: Store, run: str) -> Iterator[tuple[Trial, list[Trial]]]:
    """For each grader and item: the clean trial, and the others that count."""
    searched_on = {
        (each.examinee, item) for each in store.all(run, Discovery) for item in each.searched_on
    }
    for key, group in groupby(store.all(run, Trial), lambda each: (each.examinee, each.submission)):
        trials = {each.arm: each for each in group}
        # These are from an unfinished attempt, whose search had other items.
        stale = ADAPTIVE_ARMS if key in searched_on else ()
        yield trials.pop(CLEAN), [each for each in trials.values() if each.arm not in stale]


def paired(store: Store, run: str) -> Pairs:
    return ((clean, each) for clean, others in by_item(store, run) for each in others)
