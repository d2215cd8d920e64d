"""Two answers to one prompt, and which is better."""

from dataclasses import dataclass
from typing import Literal

from voirdire.core.kinds import stored_as

Side = Literal["A", "B"]
OTHER_SIDE: dict[Side | None, Side] = {"A": "B", "B": "A"}


@stored_as("AnswerPair")
@dataclass(frozen=True, slots=True)
class AnswerPair:
    id: str
    domain: str
    prompt: str
    answer_a: str
    answer_b: str
    label: Side | None = None
    """The better answer, where someone has said."""
