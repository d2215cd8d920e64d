"""A figure's place in the report: its views, or what the results lack for it."""

import re
from collections.abc import Mapping

from voirdire.render.charts import Chart
from voirdire.render.document import Figure, Section, SideBySide, Text


def drawn(title: str, note: str, name: str, views: Mapping[str, Chart]) -> Section:
    """The first view has the file `name`. The others are folded away, and add to that name."""
    (caption, chart), *rest = views.items()
    others = [
        Figure(each, view, f"{name}-{number}-{_file_name(view)}")
        for number, (view, each) in enumerate(rest, 2)
    ]
    more = [Section("Other views", [SideBySide(others)], folded=True)] if others else []
    return Section(title, [Figure(chart, f"{caption}. {note}" if caption else note, name), *more])


def not_drawn(title: str, needs: str) -> Section:
    return Section(title, [Text(f"Not drawn. It needs {needs}.", "faint")])


def _file_name(view: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", view.lower()))[:60]
