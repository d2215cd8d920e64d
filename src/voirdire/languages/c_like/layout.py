"""The view's lines, for a language whose blocks are in braces."""

from collections.abc import Iterator, Sequence

from voirdire.syntax.lines import STEP, Line
from voirdire.syntax.tokens import Kind, Token, text_at

_LABELS = ("case", "default", "public", "private", "protected")
_AFTER_A_BLOCK = (";", ",", ")", "else", "catch", "finally")


def by_braces(tokens: list[Token]) -> Iterator[Line]:
    blocks = _block_braces(tokens)
    start = depth = for_depth = 0
    in_directive = False
    for index, (kind, text, _, _) in enumerate(tokens):
        if kind is Kind.DIRECTIVE:
            yield Line(depth * STEP, range(start, index))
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
            yield Line(depth * STEP, range(start, index))
            start, depth = index, max(0, depth - 1)
            ends_line = _syntax_at(tokens, index + 1) not in _AFTER_A_BLOCK
        opens = index in blocks and text == "{"
        if ends_line or opens:
            yield Line(depth * STEP, range(start, index + 1))
            start, depth, for_depth = index + 1, depth + opens, 0
    yield Line(depth * STEP, range(start, len(tokens)))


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
