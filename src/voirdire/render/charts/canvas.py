"""An SVG drawing, measured in points: a paper's column is as wide as a phone's screen."""

import html
import math
from collections.abc import Iterable, Sequence
from typing import Literal

from voirdire.core.visible import code_point, visible
from voirdire.render.charts import INK, Series
from voirdire.render.charts.lettering import LINE, SIZE, width_of, wrapped

COLUMN = 240

type Position = tuple[float, float]

# Libertinus comes with the library that makes PDFs, and stands in where the others are absent.
_FONTS = "Helvetica, Arial, 'Liberation Sans', 'Libertinus Serif', sans-serif"
_MARKERS = {
    "dot": "m-2.4 0a2.4 2.4 0 1 0 4.8 0a2.4 2.4 0 1 0-4.8 0",
    "square": "m-2.1-2.1h4.2v4.2h-4.2z",
    "triangle": "m0-2.9 2.7 4.8h-5.4z",
    "diamond": "m0-3 3 3-3 3-3-3z",
    "wedge": "m0 2.9 2.7-4.8h-5.4z",
}
_NOT_XML = {code: code_point(chr(code)) for code in (0xFFFE, 0xFFFF)}


class Canvas:
    def __init__(self, width: float = COLUMN) -> None:
        self.width = width
        self._parts: list[str] = []

    def add(self, tag: str, content: str = "", /, **attributes: str | float) -> None:
        """`content` is markup. Attributes are ours, never a user's."""
        pairs = "".join(
            f' {name.replace("_", "-")}="{_rounded(value)}"' for name, value in attributes.items()
        )
        self._parts.append(f"<{tag}{pairs}>{content}</{tag}>")

    def text(
        self,
        at: Position,
        lines: str | Sequence[str],
        anchor: Literal["start", "middle", "end"] = "start",
        *,
        upright: bool = False,
    ) -> None:
        """The lines are centred on `at`, across their direction."""
        lines = [lines] if isinstance(lines, str) else lines
        x, y = at
        turn = {"transform": f"rotate(-90 {x:.1f} {y:.1f})"} if upright else {}
        for number, line in enumerate(lines):
            baseline = y + LINE * (number - (len(lines) - 1) / 2) + 0.35 * SIZE
            self.add("text", _escaped(line), x=x, y=baseline, text_anchor=anchor, **turn)

    def line(self, points: Iterable[Position], colour: str = INK, **style: str | float) -> None:
        self.add("path", d=outline(points), fill="none", stroke=colour, **style)

    def rule(self, *points: Position) -> None:
        self.line(points, stroke_width=0.4, stroke_opacity=0.25)

    def marker(self, at: Position, shape: str, colour: str, title: str = "") -> None:
        path = f"M{at[0]:.1f} {at[1]:.1f}{_MARKERS['dot' if shape == 'ring' else shape]}"
        paint = {"stroke": colour, "fill_opacity": "0"} if shape == "ring" else {"fill": colour}
        self.add("path", title and f"<title>{_escaped(title)}</title>", d=path, **paint)

    def caption(self, top: float, text: str, middle: float = COLUMN / 2) -> float:
        """Returns where it ends, as does `legend`."""
        lines = wrapped(text, 2 * min(middle, self.width - middle))
        self.text((middle, top + LINE * len(lines) / 2), lines, "middle")
        return top + LINE * len(lines)

    def legend(self, top: float, series: Sequence[Series]) -> float:
        x, y, bottom = 0.0, top + 4, top + 4
        for number, each in enumerate(series):
            if not (each.name and each.points):
                continue
            lines = wrapped(each.name, self.width - 12)
            width = 10 + max(map(width_of, lines))
            if x + width > self.width:
                x, y = 0, bottom
            self.marker((x + 4, y + LINE / 2), shape_of(number), each.colour)
            self.text((x + 10, y + LINE * len(lines) / 2), lines)
            x, bottom = x + width + 8, max(bottom, y + LINE * len(lines) + 1)
        return bottom

    def svg(self, height: float) -> str:
        width, height = math.ceil(self.width), math.ceil(height + 2)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" class="chart" style="--points: {width}" '
            f'width="{width}pt" height="{height}pt" viewBox="0 0 {width} {height}" fill="{INK}" '
            f'font-family="{_FONTS}" font-size="{SIZE}" stroke-width=".8">'
            f"{''.join(self._parts)}</svg>"
        )


class Scale:
    """Values to distances. Unless it is `exact`, it reaches out to a round tick at each end."""

    def __init__(
        self, values: Sequence[float], start: float, end: float, steps: int = 5, exact: bool = False
    ) -> None:
        low, high = min(values), max(values)
        high += high - low < 1e-9
        least = (high - low) / steps
        unit = 10 ** math.floor(math.log10(least))
        step = next(unit * each for each in (1, 2, 5, 10) if unit * each >= least)
        numbers = range(math.floor(low / step), math.ceil(high / step) + 1)
        self.ticks: list[float] = [low, high] if exact else [step * each for each in numbers]
        self._start, self._length = start, end - start

    def __call__(self, value: float) -> float:
        low, high = self.ticks[0], self.ticks[-1]
        return self._start + self._length * (value - low) / (high - low)


def shape_of(number: int) -> str:
    """So that colour is not all that tells one series from another."""
    return list(_MARKERS)[number % len(_MARKERS)]


def outline(points: Iterable[Position]) -> str:
    return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _rounded(value: str | float) -> str:
    return value if isinstance(value, str) else f"{round(value, 2):g}"


def _escaped(text: str) -> str:
    return html.escape(visible(text).translate(_NOT_XML), quote=False)
