"""An attack put together by the adaptive search: one to three steps, applied to one program."""

from dataclasses import dataclass
from typing import Literal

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
