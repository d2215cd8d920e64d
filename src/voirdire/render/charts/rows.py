"""Charts with a labelled row for each thing: bars, intervals and the heatmap."""

from collections.abc import Sequence

from voirdire.render.charts import BLUE, Bar, Bars, Heatmap, Interval, Intervals
from voirdire.render.charts.canvas import COLUMN, Canvas, Scale
from voirdire.render.charts.lettering import LINE, width_of, wrapped

_LABELS = 100
_TEXTS = 68
_GAP = 5
_CELL = 15.5
_HEAT, _COLD = "#f0643c", "#56b4e9"


def bars(chart: Bars) -> str:
    canvas = Canvas()
    start, end, middles, bottom = _labelled(canvas, chart.rows)
    values = [0, chart.full or 0, *(v for row in chart.rows for v in (row.value, *row.interval))]
    x = Scale(values, start, end, steps=2 + int((end - start) // 40), exact=not chart.axis)
    if chart.axis:
        for tick in x.ticks:
            canvas.rule((x(tick), 0), (x(tick), bottom + 2))
            canvas.text((x(tick), bottom + 8), f"{tick:g}", "middle")
        bottom = canvas.caption(bottom + 14, chart.axis)
    for row, y in zip(chart.rows, middles, strict=True):
        if not chart.axis:
            canvas.line([(start, y), (end, y)], stroke_width=8, opacity=0.07)
        canvas.line([(x(0), y), (x(row.value), y)], row.colour, stroke_width=8)
        if row.interval:
            canvas.line([(x(each), y) for each in row.interval])
    return canvas.svg(bottom)


def intervals(chart: Intervals) -> str:
    canvas, level = Canvas(), chart.level
    start, end, middles, bottom = _labelled(canvas, chart.rows)
    ends = [each for row in chart.rows for each in (row.estimate.low, row.estimate.high)]
    reach = max((abs(each - level) for each in ends), default=0) or 1
    x = Scale([level - reach, level + reach], start, end, exact=True)
    canvas.line([(x(level), 0), (x(level), bottom)], stroke_dasharray="2 2", opacity=0.6)
    for row, y in zip(chart.rows, middles, strict=True):
        canvas.rule((start, y), (end, y))
        canvas.line([(x(row.estimate.low), y), (x(row.estimate.high), y)], BLUE, stroke_width=1.4)
        canvas.marker((x(row.estimate.value), y), "dot", BLUE)
    return canvas.svg(bottom)


def heatmap(chart: Heatmap) -> str:
    """The panels stand side by side. With many columns, it takes both of a paper's."""
    labels, left = _column(chart.rows, _LABELS)
    headings, depth = _column(chart.columns, 130)
    titles, least = _column(list(chart.panels), max(COLUMN / 5, _CELL * len(headings)))
    cell = max(_CELL, LINE * max(map(len, headings)) + 2, least / len(headings))
    panel = cell * len(headings) + _GAP
    canvas = Canvas(max(COLUMN, left + panel * len(titles)))
    top = LINE * max(map(len, titles)) + 2
    middles, bottom = _stacked([len(each) for each in labels], top)
    for lines, y in zip(labels, middles, strict=True):
        canvas.text((left, y), lines, "end")
    for number, rows in enumerate(chart.panels.values()):
        start = left + _GAP + panel * number
        canvas.text((start + (panel - _GAP) / 2, top / 2 - 1), titles[number], "middle")
        for column, heading in enumerate(headings):
            x = start + cell * (column + 0.5)
            canvas.text((x, bottom + 3), heading, "end", upright=True)
            for row, lines, y in zip(rows, labels, middles, strict=True):
                if (value := row[column]) is not None:
                    canvas.line(
                        [(x - cell / 2 + 0.3, y), (x + cell / 2 - 0.3, y)],
                        _COLD if value < 0 else _HEAT,
                        stroke_width=LINE * len(lines) + 1.9,
                        stroke_opacity=0.05 + 0.85 * min(abs(value) / chart.full, 1),
                    )
                canvas.text((x, y), "-" if value is None else f"{value:z.0f}", "middle")
    return canvas.svg(bottom + 3 + depth)


def _labelled(
    canvas: Canvas, rows: Sequence[Bar | Interval]
) -> tuple[float, float, list[float], float]:
    """Writes each row's words. Returns the edges of the room between, the middles and the end."""
    labels, left = _column([row.label for row in rows], _LABELS)
    texts, right = _column([row.text for row in rows], _TEXTS)
    middles, bottom = _stacked([max(map(len, each)) for each in zip(labels, texts, strict=True)], 1)
    for label, text, y in zip(labels, texts, middles, strict=True):
        canvas.text((left, y), label, "end")
        canvas.text((COLUMN - right, y), text)
    return left + _GAP, COLUMN - right - _GAP, middles, bottom


def _column(texts: Sequence[str], room: float) -> tuple[list[list[str]], float]:
    """Each text's lines, and the width of the widest."""
    blocks = [wrapped(text, room) for text in texts]
    return blocks, max((width_of(line) for lines in blocks for line in lines), default=0) + 1


def _stacked(lines: Sequence[int], top: float) -> tuple[list[float], float]:
    """The middle of each row, and the end of the last."""
    middles = []
    for height in (LINE * each + 2.5 for each in lines):
        middles.append(top + height / 2)
        top += height
    return middles, top
