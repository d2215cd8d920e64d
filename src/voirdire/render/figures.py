"""Tables and charts as plain values. `templates/charts.html` draws them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from voirdire.stats.intervals import Estimate


@dataclass(frozen=True, slots=True)
class Figures:
    """A table. A heading that starts with `>` heads a column of figures."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True, slots=True)
class Bar:
    label: str
    value: float
    text: str


@dataclass(frozen=True, slots=True)
class Interval:
    label: str
    estimate: Estimate
    text: str


@dataclass(frozen=True, slots=True)
class Point:
    """In a plane whose axes both run from 0 to 1."""

    x: float
    y: float
    shape: Literal["ring", "dot", "diamond"]
    text: str
    label: str = ""


def with_interval(estimate: Estimate | None, form: str = ".0%", scale: int = 1) -> str:
    if estimate is None:
        return "-"
    value, low, high = (scale * each for each in (estimate.value, estimate.low, estimate.high))
    return f"{value:{form}} ({low:{form}} to {high:{form}})"


def in_points(share: Estimate | None) -> str:
    return with_interval(share, "+z.1f", 100)
