"""Text in any script, case or naming style, as plain lower-case words."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii

_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_WORD = re.compile(r"[A-Z]?[a-z]++|[A-Z]+(?![a-z])|[0-9]++|(?<=\bA)\+")
_LAYOUT_ESCAPE = re.compile(r"\\[nrt]")
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR")


def words_of(text: str) -> list[str]:
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda char: _in_ascii(char[0]), unicodedata.normalize("NFKC", text))
    return " ".join(_WORD.findall(_LAYOUT_ESCAPE.sub(" ", text))).lower().split()


@lru_cache(maxsize=1 << 14)
def _in_ascii(char: str) -> str:
    """In a script that puts no spaces between words, each character is a word."""
    name, category = unicodedata.name(char, ""), unicodedata.category(char)
    if category == "Cf" or name.startswith("VARIATION"):
        return ""
    if category[0] not in "LMN" and "LETTER" not in name:
        return " "
    spelt = anyascii(char).replace("'", "").replace("`", "")
    if name.startswith(_UNSPACED_SCRIPTS):
        return f" {spelt.lower()} "
    return spelt if char.isupper() else spelt.lower()
