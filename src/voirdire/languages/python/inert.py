"""Python statements that no run depends on: bare strings, and dead branches that only print."""

import re
from collections import Counter
from collections.abc import Iterator

from voirdire.syntax.grammar import words
from voirdire.syntax.lines import line_spans, width
from voirdire.syntax.tokens import Kind, Lexed, Token, is_closed_string, split_inert, text_at

_NEVER = re.compile(r"(?:if|while) (?:(?:False|0)|\( (?:False|0) \)) :")
_PRINTING_NAMES = words("print sys stdout stderr write end sep file")
_PRINTING_SYNTAX = words("( ) [ ] , ; . + = pass")


def without_inert_statements(tokens: list[Token]) -> Lexed:
    lines = line_spans(tokens)
    spans = [range(lines[first].start, lines[last].stop) for first, last in _runs(tokens, lines)]
    live, inert = split_inert(tokens, spans)
    # A block left empty would look like a syntax error.
    for span in spans:
        indentation, head = tokens[span.start : span.start + 2]
        ends_block = span.stop == len(tokens) or width(tokens[span.stop]) < width(indentation)
        if ends_block and text_at(tokens, span.start - 1) == ":" and indentation.text:
            live += [indentation, head._replace(kind=Kind.KEYWORD, text="pass")]
    return Lexed(sorted(live, key=lambda token: token.start) if spans else live, inert)


def _runs(tokens: list[Token], lines: list[range]) -> list[tuple[int, int]]:
    """The first and last line of each run of docstrings and dead branches at one indentation."""
    runs: list[tuple[int, int]] = []
    for first, last in _inert_statements(tokens, lines):
        if runs and runs[-1][1] == first - 1:
            earlier = runs[-1][0]
            if tokens[lines[earlier].start].text == tokens[lines[first].start].text:
                first = runs.pop()[0]
        runs.append((first, last))
    return runs


def _inert_statements(tokens: list[Token], lines: list[range]) -> Iterator[tuple[int, int]]:
    uses: Counter[str] = Counter()
    number = 0
    while number < len(lines):
        line = lines[number]
        last = number
        head = tokens[line.start + 1]
        if head.kind is Kind.STRING:
            if all(is_closed_string(token) for token in tokens[line.start + 1 : line.stop]):
                yield number, number
        elif head.text in ("if", "while") and (
            header := _NEVER.match(" ".join(tokens[index].text for index in line[1:6]))
        ):
            uses = uses or Counter(token.text for token in tokens)
            body = line.start + 2 + header[0].count(" ")
            outer = width(tokens[line.start])
            while last + 1 < len(lines) and width(tokens[lines[last + 1].start]) > outer:
                last += 1
            stop = lines[last].stop
            continued = text_at(tokens, stop + 1) in ("else", "elif") and (
                width(tokens[stop]) == outer
            )
            if (
                body < stop
                and not continued
                and all(_only_prints(tokens[index], uses) for index in range(body, stop))
            ):
                yield number, last
            else:
                last = number
        number = last + 1


def _only_prints(token: Token, uses: Counter[str]) -> bool:
    if token.kind is Kind.NAME:
        return token.text in _PRINTING_NAMES or uses[token.text] == 1
    return (
        token.kind in (Kind.LINE, Kind.NUMBER)
        or token.text in _PRINTING_SYNTAX
        or is_closed_string(token)
    )
