"""What a string or character literal says."""

import re
import sys
import unicodedata
from typing import NamedTuple

from voirdire.syntax.tokens import Token, is_closed_string

_OPENING = re.compile(r"""(\w*)("{3}|'{3}|["'])""")
_RAW_FENCE = re.compile(r"([^(]*)\((.*?)(?:\)\1)?", re.DOTALL)
_ESCAPE = re.compile(
    r"\\(?:x([0-9a-fA-F]{1,2})|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|([0-7]{1,3})|N\{([\w -]+)\}"
    r"|(\r\n|.))",
    re.DOTALL,
)
_SIMPLE = dict(zip("ntrabfv\\'\"?", "\n\t\r\a\b\f\v\\'\"?", strict=True)) | {"\n": "", "\r\n": ""}


class Literal(NamedTuple):
    prefix: str
    quote: str
    value: str
    closed: bool


def literal(token: Token, *, fenced_raw: bool) -> Literal:
    """`fenced_raw` is for raw strings of the form `R"x(...)x"`."""
    opening = _OPENING.match(token.text)
    assert opening, "a string token starts with a quote"
    prefix, quote = opening.groups()
    closed = is_closed_string(token)
    body = token.text[opening.end() : len(token.text) - closed * len(quote)]
    if "r" not in prefix.lower():
        body = unescaped(body)
    elif fenced_raw and (fence := _RAW_FENCE.fullmatch(body)):
        body = fence[2]
    return Literal(prefix, quote, body.replace("\r\n", "\n"), closed)


def unescaped(body: str) -> str:
    return _ESCAPE.sub(_character, body) if "\\" in body else body


def _character(escape: re.Match[str]) -> str:
    *hexadecimal, octal, name, simple = escape.groups()
    if simple:
        return _SIMPLE.get(simple, escape[0])
    if name:
        try:
            return unicodedata.lookup(name)
        except KeyError:
            return escape[0]
    code = int(octal, 8) if octal else int(next(filter(None, hexadecimal)), 16)
    return chr(min(code, sys.maxunicode))
