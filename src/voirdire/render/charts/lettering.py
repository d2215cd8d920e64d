"""How much room a chart's text takes. The reader's font is not known, so widths err upwards."""

import re
from unicodedata import east_asian_width

from voirdire.core.visible import visible

SIZE = 8
LINE = 9.5

_MOST_LINES = 5
# A minus sign stays with its number.
_BREAKS = re.compile(r"(?!(?<=-)\d)(?<=[ _/:-])|(?=@)")
_EMS = (
    dict.fromkeys("abcdeghknopqsuvxyz0123456789_", 0.57)
    | dict.fromkeys("fijlrtI .,:;/()[]-'", 0.32)
    | dict.fromkeys("mMW%@", 0.95)
)


def width_of(text: str) -> float:
    return SIZE * sum(_EMS.get(c) or (1.1 if east_asian_width(c) in "WF" else 0.76) for c in text)


def wrapped(text: str, room: float) -> list[str]:
    """Broken between words or the parts of a name. Too long a text loses its middle."""
    lines = [""]
    for word in _BREAKS.split(" ".join(visible(text).split())):
        for part in [word] if width_of(word) <= room else word:
            if width_of((lines[-1] + part).rstrip()) > room:
                lines.append("")
            lines[-1] += part
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 2 : -1] = ["…"]
    return [line.strip() for line in lines]
