"""Charts as plain values, and the one way to draw them."""

from collections.abc import Sequence
from dataclasses import dataclass

from voirdire.render.figures import Bar, Interval, Point


@dataclass(frozen=True, slots=True)
class Bars:
    rows: Sequence[Bar]
    full: float | None = None
    """The value of a whole bar. By default, the largest."""


@dataclass(frozen=True, slots=True)
class Intervals:
    rows: Sequence[Interval]
    level: float
    """Where the dashed line stands."""


@dataclass(frozen=True, slots=True)
class Plane:
    points: Sequence[Point]
    across: str
    up: str
    path: Sequence[Point] = ()
    whole: bool = False
    """Both axes start at 0, and not near the lowest point."""


type Chart = Bars | Intervals | Plane
