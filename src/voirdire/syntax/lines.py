"""Lines and indentation, made afresh from the tokens: the student's own could draw letters."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from voirdire.syntax.tokens import Kind, Token

STEP = 4


class Line(NamedTuple):
    indentation: int
    tokens: range


def line_spans(tokens: list[Token]) -> list[range]:
    starts = [index for index, token in enumerate(tokens) if token.kind is Kind.LINE]
    return [range(start, stop) for start, stop in pairwise([*starts, len(tokens)])]


def width(indentation: Token) -> int:
    return len(indentation.text.expandtabs())


def by_indentation(tokens: list[Token]) -> Iterator[Line]:
    widths, shown = [0], [0]
    for span in line_spans(tokens):
        wanted, dedented = width(tokens[span.start]), False
        while wanted < widths[-1]:
            dedented = True
            widths.pop()
            shown.pop()
        if wanted > widths[-1]:
            # A dedent to no earlier level is a mistake, and half a step shows it.
            step = STEP // 2 if dedented else STEP
            widths.append(wanted)
            shown.append(shown[-1] + step)
        yield Line(shown[-1], span[1:])
