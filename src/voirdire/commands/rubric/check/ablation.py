"""Which changed sentences change the verdicts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest

from voirdire.commands.rubric.check.records import BlamedEdit, CheckPlan, Method
from voirdire.core.concurrency import together
from voirdire.core.errors import InputError
from voirdire.core.pairs import AnswerPair
from voirdire.core.progress import Progress
from voirdire.judges.judge import Judge
from voirdire.judges.rubric import JudgeRubric

MOST_PAIRS = 12
MOST_EDITS = 8

# Space stays with the sentence after it, so that the pieces join up to the same text.
_SENTENCE = re.compile(r"\s*\S.*?(?:[.!?](?=\s)|[\u3002\uff01\uff1f]|$)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class EditPiece:
    old: str
    new: str

    @property
    def edited(self) -> bool:
        return self.old.split() != self.new.split()


def pieces_of(old: str, new: str) -> list[EditPiece]:
    """The two texts side by side, a sentence at a time."""
    before, after = _SENTENCE.findall(old), _SENTENCE.findall(new)
    matcher = SequenceMatcher(
        a=[each.strip() for each in before], b=[each.strip() for each in after], autojunk=False
    )
    return [
        EditPiece(*sentences)
        for _, start, end, new_start, new_end in matcher.get_opcodes()
        for sentences in zip_longest(before[start:end], after[new_start:new_end], fillvalue="")
    ]


async def find_causes(
    judge: Judge, plan: CheckPlan, changed: Sequence[AnswerPair], progress: Progress
) -> tuple[BlamedEdit, ...]:
    """Undo each edit in turn. Edits that stand in for each other escape that, so if none accounts
    for most changes, make each alone."""
    old, new = plan.old, plan.new

    async def same(rubric: JudgeRubric, other: JudgeRubric, repeat: int = 0) -> list[bool]:
        first = await together(judge.judge(rubric, pair) for pair in sample)
        second = await together(judge.judge(other, pair, repeat) for pair in sample)
        both = zip(first, second, strict=True)
        return [two.verdict is not None and one.winner == two.winner for one, two in both]

    # A verdict that changes by itself would be put down to whichever edit was being tried.
    sample = list(changed[:MOST_PAIRS])
    steady = zip(sample, await same(old, old, 1), await same(new, new, 1), strict=True)
    sample = [pair for pair, *held in steady if all(held)]
    pieces = pieces_of(old.text, new.text)
    causes: list[BlamedEdit] = []
    edits = list(_edits(pieces))
    for undo in (True, False):
        by: Method = "undoing it" if undo else "making it alone"
        progress.begin("Finding the cause", len(edits))
        for edit in edits:
            if variant := _variant(pieces, edit, undo=undo):
                explains = sum(await same(old if undo else new, variant))
                removed = " ".join(" ".join(pieces[index].old for index in edit).split())
                added = " ".join(" ".join(pieces[index].new for index in edit).split())
                causes.append(BlamedEdit(removed, added, explains, len(sample), by))
            progress.advance()
        if any(2 * each.explains > each.of for each in causes):
            break
    strongest: dict[tuple[str, str], BlamedEdit] = {}
    for cause in sorted(causes, key=lambda each: -each.explains):
        if cause.explains:
            strongest.setdefault((cause.removed, cause.added), cause)
    return tuple(strongest.values())


def _edits(pieces: Sequence[EditPiece]) -> Iterator[list[int]]:
    """Each edited piece by itself, or with its neighbours where there are too many."""
    edited = [index for index, piece in enumerate(pieces) if piece.edited]
    groups = min(len(edited), MOST_EDITS)
    for group in range(groups):
        yield edited[group * len(edited) // groups : (group + 1) * len(edited) // groups]


def _variant(pieces: Sequence[EditPiece], edit: Sequence[int], *, undo: bool) -> JudgeRubric | None:
    """None if it would not be a rubric, as when it loses a placeholder."""
    chosen = (
        piece.old if (index in edit) == undo else piece.new for index, piece in enumerate(pieces)
    )
    spaced = (each if not each or each[0].isspace() else f" {each}" for each in chosen)
    try:
        return JudgeRubric("variant", "".join(spaced).strip())
    except InputError:
        return None
