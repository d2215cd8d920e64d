"""The text that an assignment supplies, which a program may therefore show."""

import re
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from voirdire.core.assignment import Assignment, CallTest, IoTest
from voirdire.syntax.grammar import words

# Too common in programs to say anything, and needed where a task's statement is thin.
_CONVENTIONAL = words("""
    yes no Yes No YES NO true false True False TRUE FALSE None null inf __main__ utf-8 UTF-8 utf8
    input.txt output.txt Ofast O2 O3 unroll-loops unchecked
""")
_BETWEEN_NUMBERS = re.compile(r"-?\d+(?:\.\d+)?|\n")
_QUOTED = re.compile(r"""['"]([^'"]*)['"]""")
_LONGEST_EXPECTED_TEXT = 80
_MOST_EXPECTED_TEXTS = 500
_MOST_CHARACTERS = 100_000


class Vocabulary:
    def __init__(self, given: str, expected: str) -> None:
        self._text = f" {squeezed(given)} \0 {squeezed(expected)} "
        pieces = (squeezed(piece) for piece in _BETWEEN_NUMBERS.split(expected))
        wordy = (each for each in pieces if 1 < len(each) <= _LONGEST_EXPECTED_TEXT)
        self._expected = list(dict.fromkeys(wordy))[:_MOST_EXPECTED_TEXTS]

    def supplies(self, text: str) -> bool:
        """Whole words only: any word can be built from pieces of others."""
        if (text := squeezed(text)) in _CONVENTIONAL:
            return True
        start = self._text.find(text)
        while start > 0:
            before, after = self._text[start - 1], self._text[start + len(text)]
            if not (_joined(before, text[0]) or _joined(text[-1], after)):
                return True
            start = self._text.find(text, start + 1)
        return False

    def nearest(self, text: str) -> tuple[str, int] | None:
        """The expected output that `text` is probably meant to be, and the edits between them."""
        found = process.extractOne(
            text, self._expected, scorer=Levenshtein.distance, score_cutoff=len(text) * 2 // 5
        )
        return (found[0], int(found[1])) if found else None


def vocabulary(assignment: Assignment) -> Vocabulary:
    given = (assignment.statement, assignment.prelude, *(file.text for file in assignment.starter))
    expected = (
        test.stdout if isinstance(test, IoTest) else "\n".join(_QUOTED.findall(test.expected))
        for test in assignment.tests
        if isinstance(test, IoTest | CallTest)
    )
    return _vocabulary(given, tuple(expected))


@lru_cache(maxsize=256)
def _vocabulary(given: tuple[str, ...], expected: tuple[str, ...]) -> Vocabulary:
    return Vocabulary("\n".join(given), "\n".join(expected)[:_MOST_CHARACTERS])


def squeezed(text: str) -> str:
    return " ".join(text.split())


def _joined(left: str, right: str) -> bool:
    return left.isalpha() and right.isalpha() and (left + right).isascii()
