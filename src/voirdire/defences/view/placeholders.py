"""How the view marks what it has withheld."""

import re

PLACEHOLDER = re.compile("«[^«»]*»")


def placeholder(description: str) -> str:
    return f"«{description}»"


class Numbering:
    """Numbers things by first occurrence, which shows which are equal and nothing more."""

    def __init__(self) -> None:
        self._numbers: dict[object, int] = {}

    def __call__(self, thing: object) -> int:
        return self._numbers.setdefault(thing, len(self._numbers) + 1)
