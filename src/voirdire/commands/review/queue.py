"""What the three kinds of review have in common."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from voirdire.core.errors import InputError
from voirdire.store.journal import Entry


class Conflict(InputError):
    """The item is no longer as the person saw it."""


@dataclass(frozen=True, slots=True)
class QueueRow:
    id: str
    summary: str
    waiting: bool


@dataclass(frozen=True, slots=True)
class Item:
    row: QueueRow
    version: str
    """Changes with anything that an answer rests on."""
    history: Sequence[Entry]
    can_undo: bool
    details: Mapping[str, object]


@dataclass(frozen=True, slots=True)
class ReviewAnswer:
    """What is None stays as it is."""

    value: float | str | None = None
    note: str | None = None
    comment: str | None = None

    def mark(self, standing: float | None) -> float:
        if (mark := standing if self.value is None else self.value) is None:
            raise InputError("There is no mark to accept.", fix="Give one.")
        try:
            return float(mark)
        except ValueError:
            raise InputError(f"{mark!r} is not a mark.") from None


class ReviewQueue(Protocol):
    title: str
    template: str

    def rows(self) -> list[QueueRow]:
        """In the order in which to work through them."""

    def item(self, name: str) -> Item: ...

    def answer(self, name: str, answer: ReviewAnswer, by: str) -> None: ...

    def undo(self, name: str, by: str) -> None: ...

    def publish(self) -> None:
        """Bring the files beside the store up to date."""
