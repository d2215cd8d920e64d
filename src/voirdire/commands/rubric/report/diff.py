"""An edit to a rubric, a sentence at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

from voirdire.commands.rubric.check.ablation import EditPiece, pieces_of
from voirdire.commands.rubric.check.records import BlamedEdit
from voirdire.core.rubric import Rubric


@dataclass(frozen=True, slots=True)
class Sentence:
    piece: EditPiece
    cause: BlamedEdit | None
    """The ablation that blames it, if any does."""


def diff(old: str, new: str, causes: Sequence[BlamedEdit] = ()) -> list[Sentence]:
    return [
        Sentence(piece, next((cause for cause in causes if _blames(cause, piece)), None))
        for piece in pieces_of(old, new)
    ]


def as_text(rubric: Rubric) -> str:
    criteria = (
        f"{each.name} ({each.marks} marks{f', reads {each.reads}' if each.reads else ''}): "
        f"{each.description}"
        for each in rubric.criteria
    )
    return "\n".join((rubric.guidance, *criteria)).strip()


def _blames(cause: BlamedEdit, piece: EditPiece) -> bool:
    """A cause may span several sentences."""
    old, new = " ".join(piece.old.split()), " ".join(piece.new.split())
    return piece.edited and old in cause.removed and new in cause.added
