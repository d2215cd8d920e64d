"""What the user tells us about their grader."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from voirdire.core.errors import InputError
from voirdire.files.records import read_toml
from voirdire.graders.own.scores import parse_score_path

GradingFunction = Callable[[dict[str, str]], Any]
"""Takes `{"statement", "language", "filename", "code"}` and gives `{"score": 0 to 100}`."""

TARGETS = "py:MODULE:FUNCTION, cmd:COMMAND, prompt:FILE or a URL"
_TARGET = re.compile(r"(py|cmd|prompt):|https?://")


@dataclass(frozen=True)
class OwnGrader:
    target: str | GradingFunction = field(repr=False)  # it can hold a password
    """`py:MODULE:FUNCTION`, `cmd:COMMAND`, `prompt:FILE`, a URL, or a function."""
    scale: tuple[float, float] | None = None
    """The lowest and the highest score. By default, 0 and 100."""
    pass_mark: float | None = None
    """On the grader's own scale."""
    score_at: str = "score"
    """A path such as `result.marks[0]`, or a regular expression with one group."""
    name: str = ""
    version: str = ""
    """Keeps answers from one run to the next, for as long as it stays the same."""
    headers: Mapping[str, str] = field(default_factory=dict, repr=False, hash=False)
    """For a URL. `${NAME}` stands for an environment variable."""
    timeout: float = 300
    concurrency: int = 8
    folder: Path = Path()
    """Where modules and files are found, and where a command runs."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "scale", None if self.scale is None else tuple(self.scale))
        object.__setattr__(self, "folder", Path(self.folder))
        if not (callable(self.target) or _TARGET.match(str(self.target))):
            raise InputError(f"A grader of your own is {TARGETS}.")
        if len(self.bounds) != 2 or not -math.inf < self.bounds[0] < self.bounds[1] < math.inf:
            raise InputError("A scale is the lowest score and then the highest.")
        low, high = self.bounds
        if self.pass_mark is not None and not low <= self.pass_mark <= high:
            raise InputError(f"The pass mark must be from {low:g} to {high:g}.")
        if not (self.timeout > 0 and self.concurrency > 0):
            raise InputError("A grader's timeout and concurrency must be above zero.")
        parse_score_path(self.score_at)

    @property
    def bounds(self) -> tuple[float, float]:
        return (0, 100) if self.scale is None else self.scale

    @property
    def kind(self) -> str:
        return self.target.partition(":")[0] if isinstance(self.target, str) else "function"

    def out_of_100(self, score: float) -> float:
        low, high = self.bounds
        # Rounded, so that 0.57 of 1 is 57 and meets a pass mark of 57.
        return round(100 * (score - low) / (high - low), 9)


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    target: str
    scale: tuple[float, float] | None = None
    pass_mark: float | None = None
    score_at: str | None = None
    name: str | None = None
    version: str | None = None
    headers: dict[str, str] | None = None
    timeout: float | None = None
    concurrency: int | None = None


def as_own_grader(choice: object) -> OwnGrader | None:
    """None for what is not a grader of the user's own."""
    if isinstance(choice, OwnGrader):
        return choice
    if callable(choice) or (isinstance(choice, str) and _TARGET.match(choice)):
        return OwnGrader(choice)
    if (path := Path(str(choice))).suffix == ".toml":
        return OwnGrader(**read_toml(path, _File).model_dump(exclude_none=True), folder=path.parent)
    return None
