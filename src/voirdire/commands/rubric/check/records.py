"""What a check stores."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Literal, Self

from voirdire.core.errors import InputError
from voirdire.core.kinds import stored_as
from voirdire.judges.rubric import JudgeRubric
from voirdire.judges.verdicts import PairVerdict
from voirdire.store import Store, digest

GateVerdict = Literal["safe", "drift", "undecided"]
Label = Literal["A", "B", "tie"]
Method = Literal["undoing it", "making it alone"]
_HISTORY = "history"
"""Stands for a run: the history is the whole folder's."""


@dataclass(frozen=True, slots=True)
class CheckSettings:
    """Shares of agreement are from 0 to 1."""

    tolerance: float = 0.05
    batch: int = 100
    full: bool = False
    seed: int = 0
    benchmark: str | None = None
    epsilon: float = 0.05
    tau: float = 0.05

    def __post_init__(self) -> None:
        if not (0 < self.tolerance < 1 and 0 <= self.epsilon < 1 and 0 <= self.tau < 1):
            raise InputError("The tolerance must be over 0 points, and every margin under 100.")
        if self.batch < 1:
            raise InputError("A batch needs at least one pair.")


@stored_as("CheckSession")
@dataclass(frozen=True, slots=True)
class CheckPlan:
    old: JudgeRubric
    new: JudgeRubric
    model: str
    settings: CheckSettings
    sizes: dict[str, int]
    """The number of pairs in each domain."""
    notices: tuple[str, ...] = ()

    @property
    def identical(self) -> bool:
        return self.old.text == self.new.text


def worst_of(verdicts: set[GateVerdict]) -> GateVerdict:
    return "drift" if "drift" in verdicts else "safe" if verdicts == {"safe"} else "undecided"


def draw_of(key: str, seed: int) -> str:
    """Pairs are judged and labelled in the order of this."""
    return digest(seed, key)


def lean(verdict: PairVerdict | Label) -> float:
    """1 for A, 0 for B and a half for neither: its agreement with the label A."""
    return {"A": 1.0, "B": 0.0}.get(verdict, 0.5)


@dataclass(frozen=True, slots=True)
class PairVerdicts:
    """One pair under both rubrics, with its sides as a labeller is shown them."""

    key: str
    old: PairVerdict | None
    new: PairVerdict | None
    label: Label | None = None
    """The one that came with the pair."""
    prompt: str = ""
    """The same for pairs that share their prompt."""

    @property
    def move(self) -> float | None:
        """Towards A if above zero. None unless the judge answered under both rubrics."""
        return None if self.old is None or self.new is None else lean(self.new) - lean(self.old)

    @property
    def loss(self) -> float:
        """Of agreement with its label, if it has one. Below zero for a gain."""
        return (self.move or 0) * (1 - 2 * lean(self.label)) if self.label else 0

    def labelled_by(self, labels: Mapping[str, Label]) -> Self:
        """Its own label outranks them."""
        return replace(self, label=self.label or labels.get(self.key))


@stored_as("Walk")
@dataclass(frozen=True, slots=True)
class JudgedPairs:
    """A domain's pairs in their random order, as far as they were judged."""

    domain: str
    comparisons: tuple[PairVerdicts, ...] = ()
    again: tuple[PairVerdict | None, ...] = ()
    """The old rubric's verdicts on the first of them, asked a second time."""


@stored_as("Coverage")
@dataclass(frozen=True, slots=True)
class Coverage:
    """What the files held, beyond the pairs that a plan counts."""

    prompts: dict[str, int] = field(default_factory=dict)
    """How many different ones each domain has."""
    available: dict[str, int] = field(default_factory=dict)
    """The pairs of each domain from which a sample was drawn."""
    grouped: tuple[str, ...] = ()
    """The domains that hold groups, and so are not safe until those are screened."""
    notices: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Group:
    """The pairs that share a value of some field."""

    field: str
    value: str
    pairs: int
    values: int
    """How many the field has."""


@stored_as("Screening")
@dataclass(frozen=True, slots=True)
class Screening:
    domains: tuple[str, ...] = ()
    """Those for which it was carried through."""
    groups: tuple[tuple[Group, tuple[JudgedPairs, ...]], ...] = ()
    """Each with the pairs of it that were judged, by domain."""


@dataclass(frozen=True, slots=True)
class BlamedEdit:
    """A change of wording, and how many of the sampled changes of verdict it accounts for."""

    removed: str
    added: str
    explains: int
    of: int
    by: Method


@stored_as("Ending")
@dataclass(frozen=True, slots=True)
class CheckExplanation:
    causes: tuple[BlamedEdit, ...] = ()
    stopped: str = ""
    """Where format 1 kept why the judging broke off."""


@stored_as("Checked")
@dataclass(frozen=True, slots=True)
class PastCheck:
    when: str = field(compare=False)
    run: str
    old: str
    old_hash: str
    new: str
    new_hash: str
    model: str
    verdict: GateVerdict


def read_history(store: Store) -> tuple[PastCheck, ...]:
    """Oldest first."""
    return tuple(store.all(_HISTORY, PastCheck))


def add_to_history(store: Store, run: str, plan: CheckPlan, verdict: GateVerdict) -> None:
    """Unless it only repeats the latest entry."""
    when, old, new = f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC", plan.old, plan.new
    entry = PastCheck(when, run, old.name, old.hash, new.name, new.hash, plan.model, verdict)
    earlier = read_history(store)
    if earlier[-1:] != (entry,):
        store.put(_HISTORY, [((f"{len(earlier):09}",), entry)])
