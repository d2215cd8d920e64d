"""Charts as plain values, which `drawing.svg` draws."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:  # It brings numpy, which `view` and `scan` start without.
    from voirdire.stats.intervals import Estimate

INK = "currentColor"
"""Black in a file. In a page it follows the text, and so suits the dark theme too."""
BLUE, GREY = "#2b7bb9", "#8c8c8c"
COLOURS = (
    *("#d55e00", BLUE, "#009e73", "#cc79a7", "#e69f00"),
    *("#8a6fd1", "#56b4e9", "#8c5a2b", "#a3b018"),
)
"""For things of one kind. Most are Okabe and Ito's, which colour-blind readers can tell apart."""
SHADES = ("#46327e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#f4d71e")
"""From low to high: steps of viridis."""


@dataclass(frozen=True, slots=True)
class Bar:
    label: str
    value: float
    text: str
    interval: Sequence[float] = ()
    colour: str = BLUE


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


@dataclass(frozen=True, slots=True)
class Bars:
    rows: Sequence[Bar]
    full: float | None = None
    """The value of a whole bar. By default, the largest."""
    axis: str = ""
    """With this title, a scale is drawn."""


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


@dataclass(frozen=True, slots=True)
class Heatmap:
    rows: Sequence[str]
    columns: Sequence[str]
    panels: Mapping[str, Sequence[Sequence[float | None]]]
    """By title, the values of each row."""
    full: float


@dataclass(frozen=True, slots=True)
class Series:
    """Its place among a chart's series gives it its marker, even if it has no points.

    One without a name is drawn as rings, which hide nothing, and is not in the legend.
    """

    name: str
    colour: str
    points: Sequence[Sequence[float]]
    texts: Sequence[str] = ()
    """What each point says under the pointer."""


@dataclass(frozen=True, slots=True)
class Surface:
    title: str
    across: Sequence[float]
    up: Sequence[float]
    heights: Sequence[Sequence[float]]
    """A row for each of `up`. It is blank where a height is NaN."""


@dataclass(frozen=True, slots=True)
class Scatter:
    series: Sequence[Series]
    across: str
    up: str
    diagonal: bool = False
    surface: Surface | None = None


@dataclass(frozen=True, slots=True)
class Landscape:
    """Points in three dimensions."""

    series: Sequence[Series]
    across: str
    back: str
    up: str


@dataclass(frozen=True, slots=True)
class Radar:
    """A point is a spoke's number and a value."""

    series: Sequence[Series]
    spokes: Sequence[str]
    axis: str


type Chart = Bars | Intervals | Plane | Heatmap | Scatter | Landscape | Radar
