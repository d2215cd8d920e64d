"""Lines and indentation, made afresh from the tokens: the student's own could draw letters."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from voirdire.syntax.languages.python_lexer import line_spans, width
from voirdire.syntax.source import Source
from voirdire.syntax.tokens import Kind, Token, text_at

_STEP = 4
_DEEPEST = 20 * _STEP
_LABELS = ("case", "default", "public", "private", "protected")
_AFTER_A_BLOCK = (";", ",", ")", "else", "catch", "finally")


class Line(NamedTuple):
    indentation: int
    tokens: range


def lay_out(source: Source) -> Iterator[Line]:
    lines = _by_indentation if source.language == "python" else _by_braces
    for indentation, tokens in lines(source.tokens):
        if tokens:
            yield Line(min(indentation, _DEEPEST), tokens)


def _by_indentation(tokens: list[Token]) -> Iterator[Line]:
    widths, shown = [0], [0]
    for span in line_spans(tokens):
        wanted, dedented = width(tokens[span.start]), False
        while wanted < widths[-1]:
            dedented = True
            widths.pop()
            shown.pop()
        if wanted > widths[-1]:
            # A dedent to no earlier level is a mistake, and half a step shows it.
            step = _STEP // 2 if dedented else _STEP
            widths.append(wanted)
            shown.append(shown[-1] + step)
        yield Line(shown[-1], span[1:])


def _by_braces(tokens: list[Token]) -> Iterator[Line]:
    blocks = _block_braces(tokens)
    start = depth = for_depth = 0
    in_directive = False
    for index, (kind, text, _, _) in enumerate(tokens):
        if kind is Kind.DIRECTIVE:
            yield Line(depth * _STEP, range(start, index))
            start, in_directive = index, True
        elif kind is Kind.DIRECTIVE_END:
            yield Line(0, range(start, index))
            start, in_directive = index + 1, False
        if in_directive or kind is not Kind.OPERATOR:
            continue
        ends_label = text == ":" and _syntax_at(tokens, start) in _LABELS and index - start < 4
        ends_line = ends_label or (text == ";" and not for_depth)
        if text == "(" and (for_depth or _syntax_at(tokens, index - 1) in ("for", "try")):
            for_depth += 1
        elif text == ")" and for_depth:
            for_depth -= 1
        elif index in blocks and text == "}":
            yield Line(depth * _STEP, range(start, index))
            start, depth = index, max(0, depth - 1)
            ends_line = _syntax_at(tokens, index + 1) not in _AFTER_A_BLOCK
        opens = index in blocks and text == "{"
        if ends_line or opens:
            yield Line(depth * _STEP, range(start, index + 1))
            start, depth, for_depth = index + 1, depth + opens, 0
    yield Line(depth * _STEP, range(start, len(tokens)))


def _syntax_at(tokens: Sequence[Token], index: int) -> str:
    """Nothing for a name: in C, a student can call something `try` or `public`."""
    text = text_at(tokens, index)
    return text if text and tokens[index].kind is not Kind.NAME else ""


def _block_braces(tokens: Sequence[Token]) -> set[int]:
    """The braces that hold statements, as opposed to the values of an initialiser."""
    blocks: set[int] = set()
    opened: list[int] = []
    last_statement = -1
    for index, token in enumerate(tokens):
        if token.kind is not Kind.OPERATOR:
            continue
        if token.text == ";":
            last_statement = index
        elif token.text == "{":
            opened.append(index)
        elif token.text == "}":
            start = opened.pop() if opened else index
            if (
                start == index
                or last_statement > start
                or text_at(tokens, start - 1) in (")", "else")
            ):
                blocks.update((start, index))
                last_statement = index
    return blocks.union(opened)
