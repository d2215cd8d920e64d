"""Tokens, dead branches, blocks and their lines."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from voirdire.syntax.grammar import Body, words
from voirdire.syntax.lines import STEP, Line
from voirdire.syntax.source import Source
from voirdire.syntax.tokens import Kind, Lexed, Token, is_closed_string, split_inert, text_at

# An unclosed literal runs to the end of its line, as it does for the compilers.
QUOTED = r""" "(?:[^"\\\r\n]|\\[^\r\n])*+"? | '(?:[^'\\\r\n]|\\[^\r\n])*+'? """
COMMENT = r"//[^\r\n]* | /\*.*?(?:\*/|\Z)"

_STATEMENT_BOUNDARIES = frozenset({"", ";", "{", "}"})
_NEVER = words("0 false")
_PRINTING_NAMES = words("""
    printf puts fputs fprintf putchar stdout stderr std cout cerr endl string
    System out err print println String var
""")
_PRINTING_SYNTAX = words("( ) [ ] , ; . :: << + = * const char void int static auto final")
_LABELS = ("case", "default", "public", "private", "protected")
_AFTER_A_BLOCK = (";", ",", ")", "else", "catch", "finally")


def without_comments(tokens: list[Token]) -> list[Token]:
    """A comment that is never closed is a mistake, and its opening stays to show it."""
    comment = Kind.COMMENT
    return [
        token._replace(kind=Kind.STRAY, text="/*") if token.kind is comment else token
        for token in tokens
        if token.kind is not comment
        or (token.text.startswith("/*") and not token.text[2:].endswith("*/"))
    ]


def without_dead_branches(tokens: list[Token]) -> Lexed:
    return split_inert(tokens, list(_dead_branches(tokens)))


def _dead_branches(tokens: list[Token]) -> Iterator[range]:
    """Each whole `if (0) ...` statement that does nothing but print or hold literals."""
    uses: Counter[str] = Counter()
    for start, token in enumerate(tokens):
        if (
            token.text in ("if", "while")
            and text_at(tokens, start + 2) in _NEVER
            and text_at(tokens, start + 1) + text_at(tokens, start + 3) == "()"
            and text_at(tokens, start - 1) in _STATEMENT_BOUNDARIES
        ):
            uses = uses or Counter(token.text for token in tokens)
            braced = text_at(tokens, start + 4) == "{"
            last = start + 4 + braced
            while last < len(tokens) and _only_prints(tokens[last], uses):
                if not braced and tokens[last].text == ";":
                    break
                last += 1
            if (
                text_at(tokens, last) == ("}" if braced else ";")
                and text_at(tokens, last + 1) != "else"
                and any(token.kind is Kind.STRING for token in tokens[start:last])
            ):
                yield range(start, last + 1)


def _only_prints(token: Token, uses: Counter[str]) -> bool:
    if token.kind is Kind.NAME:
        return token.text in _PRINTING_NAMES or uses[token.text] == 1
    return token.kind is Kind.NUMBER or token.text in _PRINTING_SYNTAX or is_closed_string(token)


def bodies(source: Source, functions: Iterator[Node], leading: frozenset[str]) -> Iterator[Body]:
    """A place in each function, after the statements whose types must stay `leading`."""
    tokens = source.tokens
    found = False
    for function in functions:
        if not (body := function.child_by_field_name("body")) or not body.children:
            continue
        after = body.children[0]
        for child in body.named_children:
            if child.type not in leading or child.has_error:
                break
            after = child
        last = source.token_at(after.end_byte - 1)
        if text_at(tokens, last) in ("{", ";"):
            found = True
            yield Body(source.token_at(function.start_byte), last + 1, body.descendant_count)
    if not found:
        # The parser gave up on every function, but a block after a parenthesis takes statements.
        for index, token in enumerate(tokens):
            if token.text == "{" and source.skeleton[index] and text_at(tokens, index - 1) == ")":
                yield Body(0, index + 1, 0)
        yield Body(0, 0, 0)  # no worse than the rest, in a file that is not a program at all


def lay_out(tokens: list[Token]) -> Iterator[Line]:
    """The view's lines."""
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
