"""What the documents of the `rubric` commands share."""

from collections.abc import Iterable, Sequence

from voirdire.commands.rubric.check.ablation import EditPiece, pieces_of
from voirdire.commands.rubric.check.records import BlamedEdit
from voirdire.render.document import Edit, Passage, Section, Text, Tone

CARRY_ON = "The same command carries on."
_TONES: dict[str, Tone] = {
    "safe": "good",
    "repaired": "good",
    "drift": "bad",
    "undecided": "doubtful",
}


def tone_of(verdict: str) -> Tone:
    return _TONES.get(verdict, "plain")


def verdict_cell(verdict: str) -> Text:
    return Text(verdict, tone_of(verdict))


def warnings(sentences: Iterable[str]) -> list[Text]:
    return [Text(each, "doubtful") for each in sentences]


def the_edit(old: str, new: str, causes: Sequence[BlamedEdit] = ()) -> Section:
    passages = [
        Passage(piece.old, piece.new, piece.edited, _blame(piece, causes))
        for piece in pieces_of(old, new)
    ]
    return Section("The edit", [Edit(passages)], page_only=True)


def _blame(piece: EditPiece, causes: Sequence[BlamedEdit]) -> str:
    """A cause may span several sentences."""
    old, new = " ".join(piece.old.split()), " ".join(piece.new.split())
    for cause in causes:
        if piece.edited and old in cause.removed and new in cause.added:
            return f"blamed for {cause.explains} of {cause.of}"
    return ""
