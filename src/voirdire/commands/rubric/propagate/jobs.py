"""The work of the child process. A job's folder is named by a digest of all that it depends on,
so a result is reused only for the very same labels, weights and settings."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from pydantic import TypeAdapter

from voirdire.commands.rubric.propagate.labelling import Preference
from voirdire.commands.rubric.propagate.settings import Sampling, Training
from voirdire.files.writing import write_text
from voirdire.models.local.checkpoint import Checkpoint
from voirdire.store import digest


@dataclass(frozen=True, slots=True)
class PolicyModel:
    base: Checkpoint
    trained_by: str | None = None
    """The name of a `Train` job."""


class _Job[Result]:
    @property
    def name(self) -> str:
        return f"{type(self).__name__.lower()}-{digest(self)}"

    def is_done(self, stages: Path) -> bool:
        return self._result_path(stages).is_file()

    def result(self, stages: Path) -> Result:
        return cast(Result, json.loads(self._result_path(stages).read_bytes()))

    def finish(self, stages: Path, result: Result) -> None:
        write_text(self._result_path(stages), json.dumps(result))

    def _result_path(self, stages: Path) -> Path:
        return stages / self.name / "result.json"


@dataclass(frozen=True)
class Train(_Job[int]):
    """Gives the number of pairs that were short enough to train on."""

    base: Checkpoint
    labels: list[Preference]
    training: Training
    seed: int
    processes: int


@dataclass(frozen=True)
class ScorePairs(_Job[list[float | None]]):
    """Gives each pair's log odds of its first answer over its second, unless it is too long."""

    policy: PolicyModel
    pairs: list[tuple[str, str, str]]
    max_length: int


@dataclass(frozen=True)
class Sample(_Job[list[list[str]]]):
    """Gives each prompt's answers: none if it is too long."""

    policy: PolicyModel
    prompts: list[str]
    sampling: Sampling
    max_length: int
    seed: int


@dataclass(frozen=True)
class Score(_Job[list[list[float]]]):
    """Gives the rewards of each prompt's answers: none if one is too long."""

    reward_model: Checkpoint
    answers: Sample


Job = Train | ScorePairs | Sample | Score
JOBS = TypeAdapter(list[Job])


def weights_path(stages: Path, trained_by: str) -> Path:
    return stages / trained_by / "weights"
