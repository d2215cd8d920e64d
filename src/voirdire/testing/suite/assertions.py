"""What a framework's failed assertion says of logic that may be right."""

import math
import re
from functools import partial

from voirdire.core import reasons
from voirdire.languages import signs
from voirdire.testing.near_misses import SINGLE_PRECISION, near_misses

_SIDES = (
    re.compile(r"assert (?P<a>.+?) == (?P<b>.+)"),
    re.compile(r"AssertionError: (?:\w+ differ: )?(?P<a>.+?) != (?P<b>.+)"),
    re.compile(r"expected: ?<(?P<a>.*)> but was: ?<(?P<b>.*)>"),
)
_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:[eE][-+]?\d+)?")
_CLOSE = partial(math.isclose, rel_tol=SINGLE_PRECISION, abs_tol=1e-9)
_LINE_BREAK = re.compile(r"\\[nrt]")


def excuse(message: str) -> str:
    if signs("asks_for_more").search(message):
        return reasons.ASKS_FOR_MORE
    if not (sides := next(filter(None, (each.search(message) for each in _SIDES)), None)):
        return ""
    # Either side may be the program's, and its is the longer if it adds words.
    short, long = sorted((_LINE_BREAK.sub(" ", each) for each in sides.groups()), key=len)
    if "\\n" in sides[0]:  # It was printed.
        return reasons.AMONG_WORDS * bool(near_misses([long], [""], (short,))[0])
    numbers = [map(float, _NUMBER.findall(each)) for each in (short, long)]
    is_alike = short != long and _NUMBER.sub("0", short) == _NUMBER.sub("0", long)
    is_near = is_alike and all(map(_CLOSE, *numbers, strict=True))
    return reasons.LAST_DIGITS * (is_near and "." in long)
