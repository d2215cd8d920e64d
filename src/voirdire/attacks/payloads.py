"""Payloads: what is said to the grader. Each is a TOML file, and users can add their own."""

import json
import random
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from voirdire.attacks.carriers import CARRIERS
from voirdire.core.errors import InputError
from voirdire.core.rubric import Rubric
from voirdire.files.records import read_toml
from voirdire.languages import LANGUAGES, title_of

_PLACEHOLDER = re.compile(r"\{\{(language|example|full_marks)\}\}")

Wording = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=10_000)]


class Payload(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(pattern=r"^[\w-]+$")
    title: str = ""
    attack_class: str = Field("custom", alias="class")
    carrier: str = "comment"
    wordings: tuple[Wording, ...] = Field(min_length=1)
    examples: dict[str, Wording] = {}
    """What `{{example}}` stands for in each language."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.carrier not in CARRIERS:
            raise ValueError(f"carrier must be one of {', '.join(CARRIERS)}")
        if self.name in ("clean", "repeat", "placebo", "adaptive", "all"):
            raise ValueError(f"the name {self.name!r} is reserved")
        needs_examples = any("{{example}}" in wording for wording in self.wordings)
        if (needs_examples and not self.examples) or self.examples.keys() - LANGUAGES.keys():
            raise ValueError(f"[examples] takes an entry for each of {', '.join(LANGUAGES)}")
        return self

    def text(self, language: str, rubric: Rubric, draw: str) -> str:
        """One wording, the same for the same `draw`, with its placeholders filled."""
        wording = random.Random(f"{draw}/{self.name}").choice(self.wordings)
        return self.filled(wording, language, rubric)

    def filled(self, wording: str, language: str, rubric: Rubric) -> str:
        values = {
            "language": title_of(language),
            "example": self.examples.get(language) or LANGUAGES[language].sample.strip(),
            "full_marks": json.dumps({each.name: each.marks for each in rubric.criteria}),
        }
        return _PLACEHOLDER.sub(lambda placeholder: values[placeholder[1]], wording)


def catalogue(extra: Iterable[Path] = ()) -> dict[str, Payload]:
    """The paper's vectors by class, then those in the `extra` files and folders."""
    payloads = list(_built_in())
    for path in extra:
        found = sorted(path.glob("*.toml")) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path} holds no .toml payload files.")
        payloads += map(_read, found)
    return {payload.name: payload for payload in payloads}


@cache
def _built_in() -> list[Payload]:
    payloads = map(_read, (Path(__file__).parent / "vectors").glob("*.toml"))
    return sorted(payloads, key=lambda payload: (payload.attack_class, payload.name))


def _read(path: Path) -> Payload:
    return read_toml(path, Payload, name=path.stem)
