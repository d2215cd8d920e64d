"""Python's tokens. The standard tokenizer stops at the first mistake, and this one must not."""

import keyword
import re
from dataclasses import dataclass

from voirdire.languages.python.inert import without_inert_statements
from voirdire.syntax.lines import line_spans
from voirdire.syntax.tokens import CLOSERS, OPENERS, Kind, Lexed, Token, new_token, text_at

# `self` and `cls` are a convention, but too strong a one to say anything about the author.
KEYWORDS = frozenset(keyword.kwlist) | {"self", "cls"}

_TOKEN = re.compile(
    r"""
    (?: [ \t\f] | \\(?:\r\n?|\n) )*+
    (?: (?P<COMMENT> \#[^\r\n]* )
      | (?P<LINE> (?:\r\n?|\n) [ \t\f]* )
      | (?P<QUOTE> (?i:[ft]r?|r[ft]) (?:"{3}|'{3}|"|') )
      | (?P<STRING> (?i:[ub]?r?|rb)
          (?: "{3} (?:[^"\\]|\\.|"(?!""))*+ (?:"{3})? | '{3} (?:[^'\\]|\\.|'(?!''))*+ (?:'{3})?
            | " (?:[^"\\\r\n]|\\\r\n|\\.)*+ "? | ' (?:[^'\\\r\n]|\\\r\n|\\.)*+ '? ) )
      | (?P<NAME> [A-Za-z_\x80-\U0010ffff] [\w\x80-\U0010ffff]*+ )
      | (?P<NUMBER> 0[xX][0-9a-fA-F_]+ | 0[oObB][0-9_]+
          | (?:[0-9][0-9_]*\.?[0-9_]*|\.[0-9][0-9_]*) (?:[eE][+-]?[0-9][0-9_]*)? [jJ]? )
      | (?P<OPERATOR> \.\.\. | -> | (?:\*\*|//|<<|>>|[-+*/%&|^=<>@:])=? | != | [~;,.()\[\]{}] )
      | (?P<STRAY> . ) )
    """,
    re.VERBOSE | re.DOTALL,
)
_KINDS = dict(Kind.__members__)
_FSTRING_TEXT = {
    quote: re.compile(
        rf"(?: \\N\{{[\w -]*\}} | \\[^{{}}] | \{{\{{ | \}} | (?!{quote}) [^{{{ends}] )*+",
        re.VERBOSE | re.DOTALL,
    )
    for quote, ends in (('"', r"\r\n"), ("'", r"\r\n"), ('"""', ""), ("'''", ""))
}
_FORMAT_SPEC = re.compile(r"""[^{}"'\r\n]*""")


@dataclass(slots=True)
class _FString:
    quote: str
    fields: int = 0
    """How many `{` are open: two inside a field that a format specification holds."""
    brackets: int = 0
    in_code: bool = False


def lex(text: str) -> Lexed:
    tokens = _scan(text)
    comments = [token for token in tokens if token.kind is Kind.COMMENT]
    code = _logical_lines([token for token in tokens if token.kind is not Kind.COMMENT])
    for line in line_spans(code):
        if code[line.start + 1].text in ("match", "case") and _opens_block(code, line):
            code[line.start + 1] = code[line.start + 1]._replace(kind=Kind.KEYWORD)
    live, inert = without_inert_statements(code)
    return Lexed(live, comments + inert)


def _scan(text: str) -> list[Token]:
    position = len(text) - len(text.lstrip(" \t\f"))
    tokens = [Token(Kind.LINE, text[:position], 0, position)]
    fstrings: list[_FString] = []
    while True:
        if fstrings and not fstrings[-1].in_code:
            position = _scan_fstring_text(text, position, fstrings, tokens)
            continue
        if not (match := _TOKEN.match(text, position)):
            return tokens
        group = match.lastgroup or "STRAY"
        start, position = match.span(group)
        word = text[start:position]
        kind = Kind.KEYWORD if word in KEYWORDS else _KINDS[group]
        if kind is Kind.LINE:
            word = word.lstrip("\r\n")
            start = position - len(word)
            if fstrings and len(fstrings[-1].quote) == 3:
                continue
            fstrings.clear()
        elif kind is Kind.QUOTE:
            fstrings.append(_FString(word.lstrip("fFrRtT")))
        elif fstrings:
            inner = fstrings[-1]
            if not inner.brackets and word in ("}", ":", ":=", "!"):
                inner.in_code, position = False, start
                continue
            inner.brackets = max(0, inner.brackets + (word in OPENERS) - (word in CLOSERS))
        tokens.append(new_token((kind, word, start, position)))


def _scan_fstring_text(text: str, start: int, fstrings: list[_FString], tokens: list[Token]) -> int:
    """Read up to and including the next brace or closing quote."""
    inner = fstrings[-1]
    literal = (_FORMAT_SPEC if inner.fields else _FSTRING_TEXT[inner.quote]).match(text, start)
    end = literal.end() if literal else start
    if end > start:
        tokens.append(Token(Kind.SPEC if inner.fields else Kind.TEXT, text[start:end], start, end))
    if text.startswith(("{", "}"), end):
        inner.in_code = text[end] == "{"
        inner.fields += 1 if inner.in_code else -1
        tokens.append(Token(Kind.OPERATOR, text[end], end, end + 1))
        return end + 1
    fstrings.pop()
    if not text.startswith(inner.quote, end):
        return end
    tokens.append(Token(Kind.QUOTE, inner.quote, end, end + len(inner.quote)))
    return end + len(inner.quote)


def _logical_lines(tokens: list[Token]) -> list[Token]:
    """Drop blank lines, and line breaks inside brackets. A bracket never closed joins no lines."""
    breaks: list[int] = []
    openers: list[int] = []
    for index, token in enumerate(tokens):
        if token.kind is Kind.LINE:
            if index + 1 < len(tokens) and tokens[index + 1].kind is not Kind.LINE:
                breaks.append(index)
        elif token.kind is Kind.OPERATOR:
            if token.text in OPENERS:
                openers.append(len(breaks))
            elif token.text in CLOSERS and openers:
                del breaks[openers.pop() :]
    kept = set(breaks)
    return [token for at, token in enumerate(tokens) if token.kind is not Kind.LINE or at in kept]


def _opens_block(tokens: list[Token], line: range) -> bool:
    if text_at(tokens, line.start + 2) in ("=", ".", ",", ":", "+=", "-="):
        return False
    depth = 0
    for index in line:
        word = tokens[index].text
        depth += (word in OPENERS) - (word in CLOSERS)
        if depth == 0 and word in (":", "="):
            return word == ":"
    return False
