"""Where a text may name a student."""

import re
import unicodedata
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from anyascii import anyascii

from voirdire.core.assignment import Student
from voirdire.languages import LANGUAGES
from voirdire.syntax.library import library

_MARKS = "".join(char for char in map(chr, range(0x2000)) if unicodedata.category(char)[0] == "M")
"""Accents, and the vowels of scripts such as Devanagari and Thai, which are no letters to `re`."""
# A capital after a small letter starts a word, and the n of \n does not.
_WORD = re.compile(rf"(?<=\\)[nt](?=[A-Z])|(?:(?![a-z][A-Z])(?:[^\W\d_]|[{_MARKS}]))++[a-z]?|[a-z]")
_GAP = re.compile(r"[ \t_.,'\u2019-]{0,2}")
_UNSPACED = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]{2,}")
"""Chinese, Japanese and Korean names run on into the words around them."""
_NOT_LETTERS = bytes(each for each in range(128) if not chr(each).isalpha())
_SHORTEST_ID = 5
_SHORTEST_WORD = 2
_MOST_WORDS = 6


class Identifier(Enum):
    WHOLE = auto()
    """The whole name, in any order, or a username or an address."""
    PART = auto()
    NUMBER = auto()


class Mention(NamedTuple):
    start: int
    end: int
    of: Identifier
    text: str

    @property
    def is_ordinary(self) -> bool:
        """It is made of words that programs use anyway, as Max Value is."""
        return self.of is not Identifier.NUMBER and _vocabulary().issuperset(
            _words(self.text) or [""]
        )


class Finder:
    def __init__(self, student: Student) -> None:
        # Some sites put a username or a number in the name.
        tags = [word for word in student.name.split() if re.search(r"\d", word)]
        ids = {student.platform_id, *student.other_ids, *tags}
        ids = {each for each in ids if len(each) >= _SHORTEST_ID}
        logins = {each for each in ids if not re.search(r"[\d@]", each)}
        unspaced = _UNSPACED.findall(student.name) + _UNSPACED.findall(
            "".join(student.name.split())
        )
        exact = "|".join(map(re.escape, sorted(ids - logins, key=len, reverse=True))) or "(?!)"
        self._exact = re.compile(
            "|".join([rf"(?<![0-9])(?:{exact})(?![0-9])", *reversed(unspaced)]), re.IGNORECASE
        )
        parts = _words(" ".join(word for word in student.name.split() if word not in tags))
        self._parts = {part for part in parts if len(part) >= _SHORTEST_WORD}
        self._wholes = {"".join(_words(login)) for login in logins}
        # Canvas gives "lovelaceada", and not where the surname ends.
        self._joined = "".join(parts) if student.platform == "canvas" and len(parts) == 1 else ""
        if len(pieces := list(self._joined) or parts) > 1:
            turns = [pieces[at:] + pieces[:at] for at in range(len(pieces))]
            short = [] if self._joined else [[parts[0], parts[-1]], [parts[-1], parts[0]]]
            self._wholes |= set(map("".join, [*turns, parts[::-1], *short]))
        self._starts = {whole[:at] for whole in self._wholes for at in range(1, len(whole) + 1)}
        ends = {self._joined[: _SHORTEST_WORD + 1], self._joined[-_SHORTEST_WORD - 1 :]}
        self._signs = (self._parts | self._wholes | ends) - {""}

    def __call__(self, text: str) -> list[Mention]:
        """In order, and of those that overlap the longest."""
        exact = (
            Mention(
                *match.span(),
                Identifier.NUMBER if match[0].isdigit() else Identifier.WHOLE,
                match[0],
            )
            for match in self._exact.finditer(text)
        )
        found: list[Mention] = []
        for each in sorted([*exact, *self._names(text)], key=lambda each: (each.start, -each.end)):
            if not found or each.start >= found[-1].end:
                found.append(each)
        return found

    def _names(self, text: str) -> Iterator[Mention]:
        if not self._may_be_in(text):
            return
        lines = (line for line in re.finditer(r".+", text) if self._may_be_in(line[0]))
        words = [word for line in lines for word in _WORD.finditer(text, *line.span())]
        for at, first in enumerate(words):
            word = _folded(first[0])
            if word in self._parts or self._ends_joined_name(first[0]):
                yield Mention(*first.span(), Identifier.PART, first[0])
            if word not in self._starts:
                continue
            spelt, end = "", first.start()
            for each in words[at : at + _MOST_WORDS]:
                if not _GAP.fullmatch(text, end, each.start()):
                    break
                spelt, end = spelt + _folded(each[0]), each.end()
                if spelt in self._wholes:
                    yield Mention(first.start(), end, Identifier.WHOLE, text[first.start() : end])

    def _may_be_in(self, text: str) -> bool:
        """Most lines need not be split into words."""
        letters = _folded(text).encode().translate(None, _NOT_LETTERS).decode()
        return any(each in letters for each in self._signs)

    def _ends_joined_name(self, word: str) -> bool:
        if not (self._joined and word.istitle() and len(word) > _SHORTEST_WORD):
            return False
        folded = _folded(word)
        return bool(folded) and (self._joined.startswith(folded) or self._joined.endswith(folded))


def _words(text: str) -> list[str]:
    return list(map(_folded, _WORD.findall(text)))


def _folded(word: str) -> str:
    return word.lower() if word.isascii() else re.sub(r"[^a-z]", "", anyascii(word).lower())


@cache
def _vocabulary() -> frozenset[str]:
    return frozenset(
        word.lower()
        for name, language in LANGUAGES.items()
        for word in language.grammar.keywords | library(name, ()).members
    )
