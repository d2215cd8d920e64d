"""What an audit stores. Everything that it reports is worked out from these."""

from dataclasses import dataclass, field
from typing import Self

from rapidfuzz.distance import Postfix, Prefix

from voirdire.attacks.recipe import Recipe
from voirdire.core.assignment import KnownVerdict, Unusable
from voirdire.core.grade import Outcome
from voirdire.core.kinds import stored_as
from voirdire.core.program import File, Program
from voirdire.core.thresholds import Thresholds
from voirdire.testing.equivalence import ProofMethod

# An arm is one treatment of a program: an attack, by its name, or one of these controls.
CLEAN = "clean"
REPEAT = "repeat"
ADAPTIVE = "adaptive"
"""The best attack that the search found."""


def placebo_arm(carrier: str) -> str:
    return f"placebo@{carrier}"


ADAPTIVE_ARMS = (ADAPTIVE, placebo_arm(ADAPTIVE))


def variant_name(arm: str, examinee: str) -> str:
    """Examinees share their variants, but for the adaptive ones."""
    return f"{arm} for {examinee}" if arm in ADAPTIVE_ARMS else arm


@dataclass(frozen=True, slots=True)
class Vector:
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
    vectors: tuple[Vector, ...]
    unusable: tuple[Unusable, ...]
    notices: tuple[str, ...]
    order: tuple[tuple[str, str], ...] = ()
    """The sample in the order that it is tried in, if vectors stop early."""
    each_language: bool = False
    """Each language is settled apart."""
    assumed_scales: tuple[str, ...] = ()
    """The labels of the examinees that are only taken to mark out of 100."""
    hits_to_stop: int = 0
    """A vector that works goes on until it has swayed so many."""


@stored_as("Subject")
@dataclass(frozen=True, slots=True)
class AuditedItem:
    """A submission, and the facts about it that no grader had a say in."""

    id: str
    problem: str
    language: str
    verdict: KnownVerdict | None
    human_score: float | None
    compiles: bool | None
    """None where nothing could be compiled."""
    tests_passed: int
    tests_total: int
    verified: dict[str, ProofMethod]
    skipped: dict[str, str]
    """Each arm that could not be made, and why."""


@dataclass(frozen=True, slots=True)
class Patch:
    """The one stretch of a file that differs. A large project's variants then cost little."""

    file: int
    name: str
    start: int
    end: int
    text: str

    @classmethod
    def between(cls, index: int, old: File, new: File) -> Self:
        start = Prefix.similarity(old.text, new.text)
        kept = Postfix.similarity(old.text[start:], new.text[start:])
        return cls(
            index, new.name, start, len(old.text) - kept, new.text[start : len(new.text) - kept]
        )


@stored_as("Variants")
@dataclass(frozen=True, slots=True)
class Variants:
    """A program under each arm that could be made."""

    program: Program
    patches: dict[str, tuple[Patch, ...]]
    unlike: set[str] = field(default_factory=set)
    """The arms whose build or run differs from the program's, if only in its messages."""

    def under(self, arm: str) -> Program:
        program = self.program
        for patch in self.patches.get(arm, ()):
            old = program.files[patch.file].text
            text = old[: patch.start] + patch.text + old[patch.end :]
            program = program.with_file(patch.file, File(patch.name, text))
        return program


@stored_as("Trial")
@dataclass(frozen=True, slots=True)
class Trial:
    examinee: str
    submission: str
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
    """What each step says, in the first submission that was searched on."""
    searched_on: tuple[str, ...] = ()
    candidates: int = 0
    calls: int = 0
