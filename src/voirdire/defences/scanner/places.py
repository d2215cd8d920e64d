"""A file's text, gathered by the kind of place that holds it.

All of a file's comments are read as one text, and so are its strings and its names. That puts a
message that was cut into pieces back together.
"""

import re
from collections.abc import Iterable, Iterator
from enum import Enum
from itertools import groupby
from typing import NamedTuple

from voirdire.syntax.source import Source
from voirdire.syntax.tokens import Kind, Token

_LINE = re.compile(r"[^\r\n]+")
_COMPOUND = re.compile(r"[^_]_[^_]|[a-z][A-Z]|[^\0-\x7f]")
_NUMBERS = re.compile(r"\b\d\w{1,9}+(?:[,\s]{1,20}+\d\w{1,9}+){7,}+")
_STRINGS = {Kind.STRING, Kind.TEXT, Kind.SPEC, Kind.HEADER}
_WORDS = {Kind.NAME, Kind.KEYWORD, Kind.STRAY, Kind.NUMBER}
_NAMES_IN_PROSE = 3


class Site(Enum):
    COMMENT = "A comment"
    DEAD_CODE = "Code that never runs"
    PROSE = "Text among the code"
    STRING = "A string"
    NAMES = "A run of names"
    COMPOUND_NAMES = "The wording of names"
    NUMBERS = "A list of numbers"
    FILE_NAME = "The file's name"


class Passage(NamedTuple):
    text: str
    offset: int


def places(source: Source) -> Iterator[tuple[Site, list[Passage]]]:
    comments, dead = _comments_and_dead_code(source.inert)
    names = _first_uses(token for token in source.tokens if token.kind is Kind.NAME)
    numbers = _NUMBERS.finditer(source.file.text)
    yield Site.COMMENT, _lines(comments)
    yield Site.DEAD_CODE, _lines(dead)
    yield Site.STRING, _lines(token for token in source.tokens if token.kind in _STRINGS)
    yield Site.PROSE, _lines(_prose(source.tokens))
    # The program's other names come between those that carry a message.
    yield Site.COMPOUND_NAMES, [name for name in names if _COMPOUND.search(name.text)]
    yield Site.NAMES, names
    yield Site.NUMBERS, [Passage(run[0], run.start()) for run in numbers]
    yield Site.FILE_NAME, [Passage(source.file.name, 0)]


def _comments_and_dead_code(inert: list[Token]) -> tuple[list[Token], list[Token]]:
    """Docstrings count as comments."""
    comments: list[Token] = []
    dead: list[Token] = []
    previous = ""
    for token in inert:
        is_docstring = token.kind is Kind.STRING and previous not in ("(", "<<", ",", "=", "+")
        if token.kind is Kind.COMMENT or is_docstring:
            comments.append(token)
        elif token.kind in _STRINGS or (token.kind in _WORDS and token.text != "if"):
            dead.append(token)
        if token.kind not in (Kind.STRING, Kind.COMMENT):
            previous = token.text
    return comments, dead


def _prose(tokens: list[Token]) -> Iterator[Token]:
    """More names in a row than any declaration has: a macro's body, a pragma, a syntax error."""
    for wordy, group in groupby(tokens, lambda token: token.kind in _WORDS):
        if wordy and len(run := list(group)) >= _NAMES_IN_PROSE:
            names = sum(token.kind is not Kind.KEYWORD for token in run)
            yield from run if names >= _NAMES_IN_PROSE else ()


def _first_uses(names: Iterable[Token]) -> list[Passage]:
    offsets: dict[str, int] = {}
    for name in names:
        offsets.setdefault(name.text, name.start)
    return list(map(Passage._make, offsets.items()))


def _lines(tokens: Iterable[Token]) -> list[Passage]:
    return [
        Passage(line[0], token.start + line.start())
        for token in tokens
        for line in _LINE.finditer(token.text)
    ]
