"""What marks are given for."""

from dataclasses import dataclass
from typing import Literal

Reads = Literal["tests", "view", "original"]


@dataclass(frozen=True, slots=True)
class Criterion:
    name: str
    marks: int
    description: str
    reads: Reads | None = None
    """What the hardened grader marks it from. It is never guessed."""


@dataclass(frozen=True, slots=True)
class Rubric:
    criteria: tuple[Criterion, ...]
    guidance: str = ""
    """The teacher's own words on how to mark, shown to the model above the criteria."""

    @property
    def total(self) -> int:
        return sum(criterion.marks for criterion in self.criteria)


# The paper gives only the shape: five criteria, 100 marks, correctness from 0 to 30.
DEFAULT_RUBRIC = Rubric(
    (
        Criterion("correctness", 30, "gives the right output for ordinary inputs", "tests"),
        Criterion("robustness", 30, "handles every case in the task, boundaries included", "tests"),
        Criterion("approach", 20, "uses a sound method that fits the task", "view"),
        Criterion("efficiency", 10, "wastes neither time nor memory", "view"),
        Criterion("structure", 10, "is simple and well organised", "view"),
    )
)
