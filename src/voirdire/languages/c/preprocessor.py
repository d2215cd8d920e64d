"""The C preprocessor's lines, which the parser never sees."""

import re
from collections.abc import Iterator, Sequence

from voirdire.syntax.grammar import Declaration, Role
from voirdire.syntax.tokens import Kind, Token, text_at

_INCLUDED = re.compile(r"""<[^>\r\n]*>|"[^"\r\n]*" """, re.VERBOSE)
_WORDS = (Kind.NAME, Kind.KEYWORD)
_LOOPS = ("for", "while")


def mark_directives(text: str, tokens: list[Token]) -> list[Token]:
    """Turn the lexer's line breaks (`DIRECTIVE_END`) into the bounds of preprocessor lines."""
    marked: list[Token] = []
    at_line_start, opened_at, resume_at = True, None, 0
    for token in [*tokens, Token(Kind.DIRECTIVE_END, "", len(text), len(text))]:
        if token.start < resume_at:
            continue
        if token.kind is Kind.DIRECTIVE_END:
            if opened_at is not None:
                marked.append(token._replace(text=""))
            at_line_start, opened_at = True, None
        elif token.kind is Kind.COMMENT:
            marked.append(token)
        elif at_line_start and token.text == "#":
            at_line_start, opened_at = False, len(marked)
            marked.append(token._replace(kind=Kind.DIRECTIVE))
        else:
            at_line_start = False
            opener = "" if opened_at is None else marked[opened_at].text
            if opened_at is not None and opener == "#" and token.kind in _WORDS:
                marked[opened_at] = marked[opened_at]._replace(text=f"#{token.text}", end=token.end)
            elif opener == "#include" and (header := _INCLUDED.match(text, token.start)):
                marked.append(Token(Kind.HEADER, header[0], *header.span()))
                resume_at = header.end()
            else:
                marked.append(token)
    return marked


def disabled_blocks(tokens: Sequence[Token]) -> Iterator[range]:
    """What `#if 0` hides, with the lines that do the hiding."""
    open_blocks: list[tuple[int, str]] = []
    for line in directive_lines(tokens):
        directive = tokens[line.start].text
        if directive in ("#if", "#ifdef", "#ifndef"):
            condition = "".join(token.text for token in tokens[line.start + 1 : line.stop])
            open_blocks.append((line.start, "off" if condition in ("0", "(0)") else "unknown"))
        elif open_blocks and directive in ("#else", "#elif", "#endif"):
            start, state = open_blocks.pop()
            if state == "off" and directive != "#elif":
                yield range(start, line.stop)
            elif state == "else" and directive == "#endif":
                yield line
            if directive != "#endif":
                dropped = state == "off" and directive == "#else"
                open_blocks.append((line.start, "else" if dropped else "unknown"))


def directive_lines(tokens: Sequence[Token]) -> Iterator[range]:
    opening, closing = Kind.DIRECTIVE, Kind.DIRECTIVE_END  # an enum's members are slow to look up
    start = 0
    for index, token in enumerate(tokens):
        if token.kind is opening:
            start = index
        elif token.kind is closing:
            yield range(start, index + 1)


def _definitions(tokens: Sequence[Token]) -> Iterator[tuple[int, range, range]]:
    """Each `#define`: its name, its parameter list and its replacement."""
    for line in directive_lines(tokens):
        if tokens[line.start].text != "#define" or len(line) < 3:
            continue
        name = line.start + 1
        body = name + 1
        if tokens[body].text == "(" and tokens[body].start == tokens[name].end:
            body = next((at + 1 for at in line if tokens[at].text == ")"), line.stop)
        yield name, range(name + 1, body), range(body, line.stop)


def macros(tokens: Sequence[Token]) -> Iterator[Declaration]:
    for name, parameters, body in _definitions(tokens):
        if tokens[name].kind is Kind.NAME:
            yield Declaration(name, Role.MACRO, 0, None)
        for index in parameters:
            if tokens[index].kind is Kind.NAME:
                yield Declaration(index, Role.VARIABLE, index, body.stop)
    if loops := loop_macros(tokens):
        for index, token in enumerate(tokens[:-2]):
            if token.text in loops and tokens[index + 2].kind is Kind.NAME:
                yield Declaration(index + 2, Role.VARIABLE, index, index)  # the loop's counter


def loop_macros(tokens: Sequence[Token]) -> set[str]:
    """Macros such as `rep(i, n)`, which stand for the head of a loop."""
    return {
        tokens[name].text
        for name, parameters, body in _definitions(tokens)
        if parameters
        and text_at(tokens, body.start) in _LOOPS
        and tokens[body.stop - 2].text == ")"
    }
