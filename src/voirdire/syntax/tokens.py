"""Tokens, and the helpers that every lexer shares."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import partial
from typing import NamedTuple


class Kind(Enum):
    NAME = auto()
    KEYWORD = auto()
    NUMBER = auto()
    STRING = auto()
    OPERATOR = auto()
    COMMENT = auto()
    STRAY = auto()
    """Characters that the language has no use for."""
    LINE = auto()
    """The start of a logical line. Its text is the indentation."""
    QUOTE = auto()
    """The opening or closing quote of a string that has fields."""
    TEXT = auto()
    """Literal text between such a string's fields."""
    SPEC = auto()
    """A conversion or format specification in a field."""
    DIRECTIVE = auto()
    """The `#` and the word that open a preprocessor line."""
    HEADER = auto()
    DIRECTIVE_END = auto()

    __hash__ = object.__hash__  # Enum's own is Python code, and kinds are hashed per token


class Token(NamedTuple):
    kind: Kind
    text: str
    """As the compiler reads it, which escapes and line splices can make differ from the file."""
    start: int
    end: int


new_token = partial(tuple.__new__, Token)
"""From a tuple, and without a call in Python for each token."""


class Lexed(NamedTuple):
    live: list[Token]
    inert: list[Token]
    """Comments, docstrings and dead branches that only print: what no run can depend on."""


OPENERS = frozenset("([{")
CLOSERS = frozenset(")]}")
_KINDS = Kind.__members__
_PLACEHOLDERS = {
    Kind.NAME: "x",
    Kind.NUMBER: "0",
    Kind.STRING: '""',
    Kind.STRAY: "",
    Kind.TEXT: "",
    Kind.SPEC: ":",
}


def scan(pattern: re.Pattern[str], keywords: frozenset[str], text: str) -> list[Token]:
    """The tokens that `pattern` finds, whose group names are kinds."""
    tokens = []
    for match in pattern.finditer(text):
        word = match[0]
        kind = Kind.KEYWORD if word in keywords else _KINDS[match.lastgroup or "STRAY"]
        tokens.append(new_token((kind, word, *match.span())))
    return tokens


def placeholders(tokens: Sequence[Token]) -> list[str]:
    """One word per token, with nothing in it that the student chose."""
    return [_PLACEHOLDERS.get(token.kind, token.text) for token in tokens]


def lex_translated(
    text: str,
    escapes: re.Pattern[str],
    meaning: Callable[[re.Match[str]], str],
    lex: Callable[[str], list[Token]],
) -> list[Token]:
    """Lex `text` after the compiler's first pass has replaced `escapes`, keeping true offsets."""
    positions, shifts = [0], [0]

    def translate(match: re.Match[str]) -> str:
        replacement = meaning(match)
        shifts.append(shifts[-1] + len(match[0]) - len(replacement))
        positions.append(match.end() - shifts[-1])
        return replacement

    tokens = lex(escapes.sub(translate, text))
    if len(positions) == 1:
        return tokens

    def original(offset: int) -> int:
        return offset + shifts[bisect_right(positions, offset) - 1]

    return [Token(kind, word, original(start), original(end)) for kind, word, start, end in tokens]


def split_inert(tokens: list[Token], spans: Sequence[range]) -> Lexed:
    """Move the tokens in `spans` aside."""
    if not spans:
        return Lexed(tokens, [])
    dropped = {index for span in spans for index in span}
    return Lexed(
        [token for index, token in enumerate(tokens) if index not in dropped],
        [tokens[index] for index in sorted(dropped)],
    )


def text_at(tokens: Sequence[Token], index: int) -> str:
    """A token's text, or nothing beyond either end."""
    return tokens[index].text if 0 <= index < len(tokens) else ""


_CLOSED_STRING = re.compile(r"""\w*+("{3}|'{3}|"(?!"")|'(?!'')).*\1""", re.DOTALL)


def is_closed_string(token: Token) -> bool:
    return token.kind is Kind.STRING and _CLOSED_STRING.fullmatch(token.text) is not None
