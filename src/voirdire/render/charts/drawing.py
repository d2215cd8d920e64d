"""A chart as SVG, which a page holds inline and a file holds alone.

No plotting library is used, since every run draws charts and none starts quickly enough: the
figures are in docs/reports.md.
"""

from collections.abc import Callable
from typing import Any

from voirdire.render import charts
from voirdire.render.charts import points, rows

_DRAWERS: dict[type, Callable[[Any], str]] = {
    charts.Bars: rows.bars,
    charts.Intervals: rows.intervals,
    charts.Heatmap: rows.heatmap,
    charts.Plane: points.plane,
    charts.Scatter: points.scatter,
    charts.Landscape: points.landscape,
    charts.Radar: points.radar,
}


def svg(chart: charts.Chart) -> str:
    return _DRAWERS[type(chart)](chart)
