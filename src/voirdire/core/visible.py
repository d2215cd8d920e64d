"""Users' text, made safe to look at."""

import re
import unicodedata

_UNUSUAL = re.compile(r"[^\n\t -~]")
_HIDDEN = {"Cc", "Cf", "Cs", "Co", "Zl", "Zp"}


def visible(text: str) -> str:
    """Terminal escapes, invisible characters and direction changes are shown as code points."""
    return _UNUSUAL.sub(_shown, text.replace("\r\n", "\n"))


def _shown(match: re.Match[str]) -> str:
    char = match[0]
    return f"<U+{ord(char):04X}>" if unicodedata.category(char) in _HIDDEN else char
