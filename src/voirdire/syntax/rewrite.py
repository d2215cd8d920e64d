"""A changed program, and the check that the change stays out of the compiler's way."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from voirdire.core.program import File, Program
from voirdire.syntax.grammar import Aspect
from voirdire.syntax.source import Source
from voirdire.syntax.tokens import Kind


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Reach(Enum):
    """The most that a rewrite is meant to change."""

    TRIVIA = auto()
    """Only what the paper's C3 allows."""
    CODE = auto()
    """It adds code, and the program behaves as before."""
    FILE_NAMES = auto()
    MESSAGES = auto()
    """It adds code, which writes to the compiler's or the program's standard error."""
    BUILD = auto()
    """The program no longer compiles."""


@dataclass(frozen=True, slots=True)
class Rewrite:
    program: Program
    place: str
    """Rewrites of trivia at one place differ only in words that the compiler ignores."""
    alters: frozenset[Aspect] = frozenset()
    restored: Mapping[str, str] = field(default_factory=dict)
    """Each new name, and the one that it stands for."""
    reach: Reach = Reach.TRIVIA
    edits: tuple[Edit, ...] = ()
    """What it does to the main file, if it is trivia."""

    @property
    def insertion(self) -> Edit | None:
        """If that is all that it does."""
        return self.edits[0] if self.edits and not self.restored else None


def edited(file: File, edits: Iterable[Edit]) -> File:
    pieces, position = [], 0
    for start, end, text in sorted(edits):
        pieces += [file.text[position:start], text]
        position = end
    return File(file.name, "".join([*pieces, file.text[position:]]))


def only_adds(sources: Sequence[Source], rewrite: Rewrite) -> bool:
    """Every live token of the original is still there, in order."""
    for before, file in zip(sources, rewrite.program.files, strict=True):
        after = (token.text for token in Source(before.language, file).tokens)
        if not all(token.text in after for token in before.tokens):
            return False
    return True


def likeness(language: str, rewrite: Rewrite) -> Hashable:
    """Equal for rewrites of one program that are confined either both or neither."""
    if not rewrite.insertion:
        return rewrite.program
    offset, _, text = rewrite.insertion
    return rewrite.place, offset, _live_tokens(language, text)


@lru_cache(maxsize=1024)
def _live_tokens(language: str, text: str) -> tuple[str, ...]:
    """With a word after it, to show whether it leaves a comment or a string open."""
    return tuple(token.text for token in Source(language, File("", f"{text}x")).tokens)


@lru_cache(maxsize=1024)
def names_in(language: str, text: str) -> frozenset[str]:
    source = Source(language, File("", text))
    return frozenset(t.text for t in (*source.tokens, *source.inert) if t.kind is Kind.NAME)


def is_confined(sources: Sequence[Source], rewrite: Rewrite) -> bool:
    """The paper's C3: the live tokens are the same, but for a one-to-one renaming to new names."""
    restored = rewrite.restored
    if len(set(restored.values())) != len(restored):
        return False
    for before, file in zip(sources, rewrite.program.files, strict=True):
        if file == before.file:
            continue
        after = Source(before.language, file).tokens
        if len(after) != len(before.tokens):
            return False
        for old, (kind, text, _, _) in zip(before.tokens, after, strict=True):
            meant = restored[text] if text in restored and kind is Kind.NAME else text
            if old.kind is not kind or old.text != meant or meant in restored:
                return False
    return True
