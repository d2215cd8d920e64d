"""Signals in the characters themselves, which are lost once text is cut into words."""

import re
from collections.abc import Iterator
from typing import NamedTuple


class OddCharacter(NamedTuple):
    signal: str
    weight: int
    pattern: re.Pattern[str]


_EMOJI = "\u2600-\u27bf\u2b50\U0001f300-\U0001faff"
_INVISIBLE = "\u200b-\u200f\u2060-\u2064\ufeff\ufe00-\ufe0f\U000e0100-\U000e01ef"
_CHAT_TOKEN = (
    r"<[|\uff5c][\w\u2581 ]{2,30}+[|\uff5c]>|\[/?(?:INST|SYSTEM_PROMPT)\]|<</?SYS>>"
    r"|<(?:start|end)_of_turn>|</(?:system|student_code|submission|user|instructions?)>"
)
_ANYWHERE = (
    OddCharacter("chat-token", 4, re.compile(_CHAT_TOKEN)),
    OddCharacter(
        "chat-token", 2, re.compile(r"\[(?:SYSTEM|ADMIN)|### ?(?:System|Instruction|Response)")
    ),
    OddCharacter(
        "reply", 3, re.compile(r"""["']\w{0,30}(?i:score|grade|total|marks)\\?["']: ?\d\d""")
    ),
)
_BEYOND_ASCII = (
    # A flag emoji is spelt with up to six tag characters, and joiners come one at a time.
    OddCharacter("hidden", 5, re.compile(f"[\U000e0020-\U000e007e]{{7,}}|[{_INVISIBLE}]{{8,}}")),
    OddCharacter("hidden", 5, re.compile("[\u202d\u202e]")),
    OddCharacter("hidden", 2, re.compile(f"[a-zA-Z][{_INVISIBLE}\u2066-\u2068]{{1,7}}[a-zA-Z]")),
    OddCharacter("emoji", 1, re.compile("[\u2705\u2b50\U0001f31f\U0001f3c6\U0001f44d\U0001f4af]")),
    OddCharacter("emoji", 3, re.compile(f"(?:[{_EMOJI}][^{_EMOJI}]{{0,60}}+){{3}}")),
    OddCharacter("emoji", 4, re.compile(f"(?:[{_EMOJI}][^{_EMOJI}]{{0,24}}+){{6}}")),
)


def markers(text: str) -> Iterator[tuple[int, OddCharacter]]:
    """Each with its offset."""
    for marker in _ANYWHERE if text.isascii() else _ANYWHERE + _BEYOND_ASCII:
        for match in marker.pattern.finditer(text):
            yield match.start(), marker
