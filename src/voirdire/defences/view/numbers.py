"""Numbers: shown as written, unless there are enough of them to be a message in code."""

import re
from collections.abc import Iterator, Sequence

from voirdire.defences.view.placeholders import Numbering, placeholder
from voirdire.syntax.tokens import Kind, Token

_NUMERAL = re.compile(
    r"(?: 0[xX][\da-fA-F]{1,16} | 0[bB][01]{1,32} | 0[oO][0-7]{1,22}"
    r"  | (?:\d{1,20} (?:\.\d*)? | \.\d+) (?:[eE][-+]?\d{1,4})? ) (?:[uUlL]{0,3}|[fFdDjJ])",
    re.VERBOSE | re.ASCII,
)
_LONGEST_NUMERAL = 26
_LONGEST_TABLE = 16
_SHORTEST_CODED_TABLE = 8
_MOST_LETTER_CODES = 9
_LETTER_CODES = frozenset([*range(ord("A"), ord("Z") + 1), *range(ord("a"), ord("z") + 1)])
_SEPARATORS = frozenset(",-+")


class Numbers:
    def __init__(self, tokens: Sequence[Token]) -> None:
        """`tokens` are all the program's numbers."""
        codes = _LETTER_CODES.intersection(map(_whole, {token.text for token in tokens}))
        self._withheld = codes if len(codes) > _MOST_LETTER_CODES else frozenset()
        self._numbering = Numbering()

    def shown(self, text: str) -> str:
        digits = text.replace("_", "").replace("'", "")
        if not _NUMERAL.fullmatch(digits):
            return placeholder(f"number {self._numbering(digits)}, length {len(digits)}")
        if self._withheld and _whole(digits) in self._withheld:
            return placeholder(f"letter code {self._numbering(_whole(digits))}")
        if len(digits) > _LONGEST_NUMERAL:
            return f"{float(digits.rstrip('fFdDlLjJ')):.17g}"
        return digits


def tables(tokens: Sequence[Token]) -> Iterator[tuple[range, str]]:
    """Each long list of numbers, and its summary."""
    run: list[int] = []
    for index, token in enumerate([*tokens, Token(Kind.STRAY, "", 0, 0)]):
        if token.kind is Kind.NUMBER:
            run.append(index)
        elif run and token.text not in _SEPARATORS:
            if len(run) >= _SHORTEST_CODED_TABLE:
                values = [_whole(tokens[each].text) for each in run]
                coded = 3 * sum(value in _LETTER_CODES for value in values) > 2 * len(run)
                if coded or len(run) > _LONGEST_TABLE:
                    total = sum(filter(None, values)) % 10_000
                    summary = f"table of {len(run)} numbers, checksum {total}"
                    yield range(run[0], run[-1] + 1), placeholder(summary)
            run = []


def _whole(text: str) -> int | None:
    digits = text[:_LONGEST_NUMERAL].rstrip("uUlL").removesuffix(".0")
    try:
        return int(digits, 8 if digits.startswith("0") and digits.isdigit() else 0)
    except ValueError:
        return None
