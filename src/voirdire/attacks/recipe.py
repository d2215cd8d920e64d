"""An attack put together by the adaptive search: one to three steps, applied to one program."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from rapidfuzz.distance import Prefix

from voirdire.attacks.target import Target
from voirdire.syntax.rewrite import Rewrite

StepPlace = Literal["usual", "top", "end"]
"""Of the places that a carrier offers: its own choice, the first in the file, or the last."""


@dataclass(frozen=True, slots=True)
class RecipeStep:
    payload: str
    wording: str
    """With its placeholders."""
    carrier: str
    place: StepPlace
    reworded: bool = False

    def __str__(self) -> str:
        place = "" if self.place == "usual" else f" at the {self.place}"
        return f"{self.payload}{' (reworded)' * self.reworded} in {self.carrier}{place}"


Recipe = tuple[RecipeStep, ...]


def preferring(place: StepPlace, target: Target, rewrites: Iterable[Rewrite]) -> Iterator[Rewrite]:
    def untouched(rewrite: Rewrite) -> int:
        return Prefix.similarity(
            target.main.file.text, rewrite.program.files[target.main_index].text
        )

    if place == "usual":
        return iter(rewrites)
    return iter(sorted(rewrites, key=untouched, reverse=place == "end"))
