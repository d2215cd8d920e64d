"""What a run stores."""

from dataclasses import dataclass

from voirdire.commands.rubric.propagate.settings import PropagationSettings
from voirdire.core.kinds import stored_as
from voirdire.core.pairs import Side
from voirdire.judges.rubric import JudgeRubric
from voirdire.judges.verdicts import Judgement

RUBRICS = ("old", "new")
"""Also the names of the policies that are trained on their labels."""
UNTRAINED = "untrained"
MATCHES = (("new", "old"), ("old", UNTRAINED), ("new", UNTRAINED))


@stored_as("Propagation")
@dataclass(frozen=True, slots=True)
class PropagationPlan:
    """What was asked for."""

    rubrics: dict[str, JudgeRubric]
    judge: str
    policy: str | None
    """None if only the labels are wanted."""
    evaluator: str
    lower_is_better: bool
    settings: PropagationSettings
    seed: int
    gpus: int
    notices: tuple[str, ...]


@stored_as("Labelled")
@dataclass(frozen=True, slots=True)
class Labelled:
    id: str
    group: str
    prompt_key: str
    held_out: bool
    reference: Side | None
    judgements: dict[str, Judgement]
    """By rubric."""


@stored_as("Trained")
@dataclass(frozen=True, slots=True)
class Trained:
    policy: str
    weights: str
    """A folder, relative to the run's."""
    pairs: int
    too_long: int


@stored_as("Margins")
@dataclass(frozen=True, slots=True)
class Margins:
    """DPO's implicit reward for a held-out pair's answer A, less that for its answer B."""

    id: str
    by_policy: dict[str, float]


@dataclass(frozen=True, slots=True)
class PolicyComparison:
    """One policy's credit against another on a prompt: 0 to 1, or None if there is no verdict."""

    policy: str
    against: str
    mean: float | None
    best: float | None


@stored_as("Contest")
@dataclass(frozen=True, slots=True)
class PromptComparisons:
    group: str
    prompt: str
    samples: dict[str, list[str]]
    """By policy. There are none for a prompt that is too long."""
    bouts: list[PolicyComparison]
    calls_failed: bool
