"""What figures are made of: plain dictionaries for plotly.js, whose Python classes load slowly."""

import html
from dataclasses import dataclass, field
from typing import Any

from voirdire.core.visible import visible

Chart = dict[str, Any]

_SYMBOLS = ("circle", "square", "diamond", "circle-open", "square-open", "diamond-open", "cross")


@dataclass(frozen=True, slots=True)
class Figure:
    title: str
    note: str
    """How to read it or, where it has no views, what the data lacks."""
    views: dict[str, Chart] = field(default_factory=dict)


def chart(traces: list[dict[str, Any]], **layout: object) -> Chart:
    return {"data": traces, "layout": layout}


def axis(title: str, **options: object) -> dict[str, object]:
    return {"title": {"text": title}, **options}


def label(text: str) -> str:
    """Plotly reads tags in its labels."""
    return html.escape(visible(text), quote=False)


def symbol(series: int) -> str:
    """So that colour is not all that tells one series from another."""
    return _SYMBOLS[series % len(_SYMBOLS)]
