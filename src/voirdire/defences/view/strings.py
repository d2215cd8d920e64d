"""Strings and characters: shown if they hold no words or the assignment's own, else described."""

import re
from collections.abc import Sequence
from itertools import pairwise

from voirdire.defences.view.placeholders import Numbering, placeholder
from voirdire.defences.view.vocabulary import Vocabulary

# What has letters in it and yet is no word: conversions, format fields and regex classes.
_SYNTAX = re.compile(
    r"""(
      %[-+\#0,]{0,3} [\d*]{0,3} (?:\.[\d*]{0,3})? (?:hh|h|ll|l|L|z|I64)?
        [diouxXeEfgGcspnb] (?![a-z]{2})
    | \{ \d{0,2} (?:![rs])? : [-+<>^=\#\d.,_\ ]{0,8} [bdefgosxX%]? \}
    | \\[sSdDwWb](?![a-z]{2}) | (?<![a-zA-Z]) (?:a-z|A-Z){1,2} (?![a-zA-Z])
    )""",
    re.VERBOSE,
)
_WORDLESS = re.compile(r"[\0\a-\r -@\[-`{-~]*")
_ESCAPES = {"\n": "\\n", "\t": "\\t", "\r": "\\r", "\\": "\\\\", "\0": "\\0"}
_UNPRINTABLE = re.compile(r"[^ -\[\]-~]")

_LONGEST_WORDLESS = 24
"""Past this, digits and marks can be a code."""
_LONGEST_SHORT = 12
_LONGEST_ALPHABET = 64
_MOST_SHORT_TEXTS = 5
"""Past this, short strings can be the pieces of a sentence."""
_MOST_LETTERS = 8
_VOWELS = frozenset("aeiouy")


class Strings:
    """What may be shown of one string depends on the program's others, so all are given at once."""

    def __init__(self, values: Sequence[str], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        cores = [run.strip() for value in values for run in _SYNTAX.split(value)[::2]]
        letters = [letter for core in cores if (letter := _lone_letter(core))]
        self._shows_letters = not _could_spell(letters, vocabulary)
        self._withheld = {core for core in set(cores) if not self._is_shown(core)}
        short = sum(_is_short(core) for core in self._withheld)
        self._shows_characters = self._shows_letters and short <= _MOST_SHORT_TEXTS
        self._numbering = Numbering()
        self.hints: set[str] = set()
        """The expected outputs that descriptions mention."""

    def shown(self, value: str, quote: str) -> str:
        """What goes between the quotes."""
        pieces = _SYNTAX.split(value)
        for index, piece in enumerate(pieces):
            if index % 2 == 0 and (core := piece.strip()) in self._withheld:
                before, _, after = piece.partition(core)
                pieces[index] = _space(before) + self._described(core) + _space(after)
            elif piece.isspace():
                pieces[index] = _space(piece)
            else:
                pieces[index] = _escaped(piece).replace(quote, f"\\{quote}")
        return "".join(pieces)

    def _is_shown(self, core: str) -> bool:
        if _WORDLESS.fullmatch(core):
            return (
                len(core) <= _LONGEST_WORDLESS
                or len(set(core)) == 1
                or self._vocabulary.supplies(core)
            )
        if _lone_letter(core):
            return self._shows_letters
        return self._vocabulary.supplies(core)

    def _described(self, core: str) -> str:
        facts = [f"text {self._numbering(core)}", f"length {len(core)}"]
        if nearest := self._vocabulary.nearest(core):
            self.hints.add(nearest[0])
            facts.append(f"{nearest[1]} edits from the expected '{_escaped(nearest[0])}'")
        if self._shows_characters and _is_short(core):
            facts.append(f"made of {' '.join(map(_escaped, sorted(set(core) - {' '})))}")
        return placeholder(", ".join(facts))


def _lone_letter(core: str) -> str:
    """The letter of a string such as `y` or `x =`."""
    if len(core) > 4 or not core.isascii():
        return ""
    letters = [char for char in core if char.isalpha()]
    harmless = len(letters) == 1 and not {"<", ">"} <= set(core)  # `</s>` is a control token
    return letters[0] if harmless and _WORDLESS.fullmatch(core.replace(letters[0], "")) else ""


def _could_spell(letters: list[str], vocabulary: Vocabulary) -> bool:
    """Vowel tests, compass points and tables in alphabetical order cannot."""
    distinct = set(letters)
    return not (
        len(letters) <= _MOST_LETTERS
        or len({letter.lower() for letter in distinct} - _VOWELS) <= 4
        or sum(left > right for left, right in pairwise(letters)) <= 1
        or (len(distinct) <= _MOST_LETTERS and all(map(vocabulary.supplies, distinct)))
    )


def _is_short(core: str) -> bool:
    """Or an alphabet, which loses nothing by being sorted."""
    is_alphabet = len(core) <= _LONGEST_ALPHABET and len(set(core)) == len(core)
    return (len(core) <= _LONGEST_SHORT or is_alphabet) and core.isascii()


def _space(text: str) -> str:
    return _escaped(text[:_LONGEST_WORDLESS]) if text.isascii() else " "


def _escaped(text: str) -> str:
    return _UNPRINTABLE.sub(_escape, text)


def _escape(match: re.Match[str]) -> str:
    char = match[0]
    if char.isprintable() and char not in "\\«»":
        return char
    return _ESCAPES.get(char) or (f"\\{ord(char):03o}" if char.isascii() else f"\\u{ord(char):04x}")
