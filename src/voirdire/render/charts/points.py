"""Charts of points: in a plane, in a box and around a centre."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise, zip_longest

from voirdire.render.charts import (
    BLUE,
    GREY,
    SHADES,
    Landscape,
    Plane,
    Radar,
    Scatter,
    Series,
    Surface,
)
from voirdire.render.charts.canvas import COLUMN, Canvas, Position, Scale, outline, shape_of
from voirdire.render.charts.lettering import LINE, wrapped

_TOP, _BOTTOM, _RIGHT = 16, 170, COLUMN - 12
_POINT_COLOURS = {"ring": GREY, "dot": BLUE, "diamond": "#d55e00"}


def plane(chart: Plane) -> str:
    canvas, points = Canvas(), [*chart.points, *chart.path]
    lowest = min([0.8, *(share for each in points for share in (each.x, each.y))])
    span = [0 if chart.whole else 100 * lowest, 100]
    x, y, end = _axes(canvas, span, span, chart.across, chart.up, "%")
    at = {each: (x(100 * each.x), y(100 * each.y)) for each in points}
    if chart.path:
        canvas.line([at[each] for each in chart.path], BLUE)
    for each in points:
        canvas.marker(at[each], each.shape, _POINT_COLOURS[each.shape], each.text)
    # The highest label goes above its point and the next below, so that two never meet.
    for rank, each in enumerate(sorted((p for p in points if p.label), key=lambda p: -p.y)):
        across, down = at[each]
        down = min(down + 8, _BOTTOM - 4) if rank % 2 else min(down - 8, _BOTTOM - 14)
        canvas.text((across, down), each.label, "end" if across > COLUMN / 2 else "start")
    return canvas.svg(end)


def scatter(chart: Scatter) -> str:
    canvas, surface = Canvas(), chart.surface
    xs, ys = (_coordinates(chart.series, axis) for axis in range(2))
    if chart.diagonal:
        xs = ys = [*xs, *ys]
    if surface:
        xs, ys = [*surface.across], [*surface.up]
    x, y, end = _axes(canvas, xs, ys, chart.across, chart.up)
    if surface:
        end = _bands(canvas, surface, x, y, end)
    if chart.diagonal:
        canvas.line([(x(each), y(each)) for each in x.ticks], stroke_dasharray="2 2", opacity=0.6)
    _plot(canvas, chart.series, lambda across, up: (x(across), y(up)))
    return canvas.svg(canvas.legend(end, chart.series))


def landscape(chart: Landscape) -> str:
    """Seen from the front and above, so that each axis has an edge to itself for its labels."""
    canvas, floor = Canvas(), 176
    x = Scale(_coordinates(chart.series, 0), 32, 158)
    depth = Scale(_coordinates(chart.series, 1), 0, 52, steps=3)
    z = Scale(_coordinates(chart.series, 2), floor, 60)

    def at(across: float, back: float, up: float) -> Position:
        return x(across) + depth(back), z(up) - depth(back)

    (x0, *_, x1), (y0, *_, y1), (z0, *_, z1) = x.ticks, depth.ticks, z.ticks
    for tick in x.ticks:
        canvas.rule(at(tick, y0, z0), at(tick, y1, z0), at(tick, y1, z1))
        canvas.text((x(tick), floor + 9), f"{tick:g}", "middle")
    for tick in depth.ticks:
        canvas.rule(at(x1, tick, z0), at(x0, tick, z0), at(x0, tick, z1))
        canvas.text((x(x1) + depth(tick) + 8, floor - depth(tick) - 1), f"{tick:g}")
    for tick in z.ticks:
        canvas.rule(at(x0, y0, tick), at(x0, y1, tick), at(x1, y1, tick))
        canvas.text((x(x0) - 4, z(tick)), f"{tick:g}", "end")
    canvas.text((COLUMN, floor - 4), wrapped(chart.back, 48), "end")
    canvas.text((5, z(z0) / 2 + z(z1) / 2), chart.up, "middle", upright=True)
    for each in chart.series:  # a stem down to the floor shows how far back a point lies
        stems = "".join(outline([at(*p), at(p[0], p[1], z0)]) for p in each.points)
        canvas.add("path", d=stems, stroke=each.colour, stroke_width=0.3, opacity=0.4)
    _plot(canvas, chart.series, at)
    return canvas.svg(canvas.legend(canvas.caption(floor + 16, chart.across, 95), chart.series))


def radar(chart: Radar) -> str:
    canvas, middle, reach = Canvas(), 92, 68
    radius = Scale(_coordinates(chart.series, 1), 0, reach, steps=3)

    def at(spoke: float, distance: float) -> Position:
        angle = math.tau * spoke / len(chart.spokes)
        return COLUMN / 2 + distance * math.sin(angle), middle - distance * math.cos(angle)

    for tick in radius.ticks:
        canvas.rule(*(at(spoke, radius(tick)) for spoke in range(len(chart.spokes) + 1)))
    for spoke, name in enumerate(chart.spokes):
        canvas.rule(at(spoke, 0), at(spoke, reach))
        x, y = at(spoke, reach + (7 if spoke else 14))
        side = round(x - COLUMN / 2)
        canvas.text((x, y), wrapped(name, 44), "start" if side > 0 else "end" if side else "middle")
    for each in filter(lambda each: each.points, chart.series):
        ring = [at(spoke, radius(value)) for spoke, value in each.points]
        canvas.line(ring + ring[:1] * (len(ring) == len(chart.spokes)), each.colour)
    _plot(canvas, chart.series, lambda spoke, value: at(spoke, radius(value)))
    # Beside the rings, their values would lie on the lines.
    rings = f"{chart.axis}. From the centre: {', '.join(f'{each:g}' for each in radius.ticks)}"
    lowest = at(len(chart.spokes) // 2, reach + 7)[1]
    return canvas.svg(canvas.legend(canvas.caption(lowest + 12, rings), chart.series))


def _axes(
    canvas: Canvas, xs: Sequence[float], ys: Sequence[float], across: str, up: str, unit: str = ""
) -> tuple[Scale, Scale, float]:
    """Returns the two scales, and where the lower title ends."""
    title = wrapped(up, _BOTTOM - 6)
    left = LINE * len(title) + 29
    x, y = Scale(xs, left, _RIGHT), Scale(ys, _BOTTOM, _TOP)
    canvas.text((LINE * len(title) / 2 + 1, (_TOP + _BOTTOM) / 2), title, "middle", upright=True)
    for tick in x.ticks:
        canvas.rule((x(tick), _TOP), (x(tick), _BOTTOM))
        canvas.text((x(tick), _BOTTOM + 10), f"{tick:g}{unit}", "middle")
    for tick in y.ticks:
        canvas.rule((left, y(tick)), (_RIGHT, y(tick)))
        canvas.text((left - 5, y(tick)), f"{tick:g}{unit}", "end")
    return x, y, canvas.caption(_BOTTOM + 17, across, (left + _RIGHT) / 2)


def _bands(canvas: Canvas, surface: Surface, x: Scale, y: Scale, top: float) -> float:
    """Filled contours, and their key. Returns where that ends."""
    from contourpy import contour_generator

    known = [height for row in surface.heights for height in row if not math.isnan(height)]
    key = Scale(known, 50, _RIGHT, steps=len(SHADES) - 1)
    contours = contour_generator(
        [*map(x, surface.across)], [*map(y, surface.up)], surface.heights, fill_type="OuterOffset"
    )
    for number, (low, high) in enumerate(pairwise(key.ticks)):
        shade = SHADES[number * len(SHADES) // (len(key.ticks) - 1)]
        # A band takes in its upper level only, and the lowest level must not be left out.
        for points, starts in zip(*contours.filled(low - 1e-6, high), strict=True):
            rings = "".join(outline(points[a:b]) for a, b in pairwise(starts))
            canvas.add("path", d=rings, fill=shade, fill_rule="evenodd", opacity=0.7)
        ends = [(key(low), top + 9), (key(high), top + 9)]
        canvas.line(ends, shade, stroke_width=7, opacity=0.7)
    for tick in key.ticks:
        canvas.text((key(tick), top + 19), f"{tick:g}", "middle")
    canvas.text((44, top + 9), wrapped(surface.title, 43), "end")
    return top + 24


def _plot(canvas: Canvas, series: Sequence[Series], at: Callable[..., Position]) -> None:
    for number, each in enumerate(series):
        for point, text in zip_longest(each.points, each.texts, fillvalue=""):
            canvas.marker(at(*point), shape_of(number) if each.name else "ring", each.colour, text)


def _coordinates(series: Sequence[Series], axis: int) -> list[float]:
    """With zero, which every axis shows."""
    return [0, *(point[axis] for each in series for point in each.points)]
