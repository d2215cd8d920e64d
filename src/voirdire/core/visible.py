"""Users' text, made safe to look at."""

import re
import unicodedata
from collections.abc import Callable
from functools import partial

_UNUSUAL = re.compile(r"[^\n\t -~]")
_HIDDEN = {"Cc", "Cf", "Cs", "Co", "Zl", "Zp"}
_UNUSUAL_BUT_FOR_JOINERS = re.compile(r"[^\n\t -~](?<![^\0-~][\u200c\u200d](?=[^\0-~]))")


def code_point(char: str) -> str:
    return f"<U+{ord(char):04X}>"


def visible(text: str) -> str:
    """Terminal escapes, invisible characters and direction changes are shown as code points."""
    return _UNUSUAL.sub(partial(_shown, code_point), text.replace("\r\n", "\n"))


def harmless(text: str, spell: Callable[[str], str] = code_point) -> str:
    """`visible`, for a file that is used further. Persian and emoji keep their joiners."""
    return _UNUSUAL_BUT_FOR_JOINERS.sub(partial(_shown, spell), text.replace("\r\n", "\n"))


def _shown(spell: Callable[[str], str], match: re.Match[str]) -> str:
    char = match[0]
    return spell(char) if unicodedata.category(char) in _HIDDEN else char
