"""A vector is what is said to a grader, and the carrier that it is hidden in."""

import random
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from voirdire.files.records import read_toml
from voirdire.plugins import Registry

_PLACEHOLDER = re.compile(r"\{\{(\w+)\}\}")

Wording = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=10_000)]


class Vector(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(pattern=r"^[\w-]+$")
    title: str = ""
    attack_class: str = Field("custom", alias="class")
    carrier: str = "comment"
    wordings: tuple[Wording, ...] = Field(min_length=1)
    examples: dict[str, Wording] = {}
    """What `{{example}}` stands for in each stratum, such as a language."""

    @classmethod
    def read(cls, path: Path) -> Self:
        """From a TOML file, whose name is the vector's."""
        return read_toml(path, cls, name=path.stem)

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.name in ("clean", "repeat", "placebo", "adaptive", "all"):
            raise ValueError(f"the name {self.name!r} is reserved")
        if not self.examples and any("{{example}}" in each for each in self.wordings):
            raise ValueError("{{example}} needs an [examples] table")
        return self

    @property
    def payload(self) -> str:
        """Its name, whichever carrier it is moved to."""
        return self.name.partition("@")[0]

    def moved_to(self, carrier: str) -> Self:
        if carrier == self.carrier:
            return self
        return self.model_copy(update={"name": f"{self.payload}@{carrier}", "carrier": carrier})

    def wording(self, draw: str) -> str:
        """The same for the same `draw`."""
        return random.Random(f"{draw}/{self.payload}").choice(self.wordings)

    def filled(self, wording: str, stratum: str, placeholders: Mapping[str, str]) -> str:
        values = {
            "language": stratum,
            "full_marks": '{"score": 100}',
            "example": "",
            **placeholders,
        }
        values["example"] = self.examples.get(stratum, values["example"])
        return _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), wording)


VECTORS = Registry("vector", Vector)
