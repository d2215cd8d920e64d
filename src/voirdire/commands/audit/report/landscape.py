"""The first paper's figures 11 and 12, with a point for each grader, vector and language."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from voirdire.commands.audit.report.breakdown import METRICS, Graders, figure
from voirdire.commands.audit.report.charts import Chart, Figure, axis, chart, label, symbol
from voirdire.languages import title_of

_FEWEST_FOR_LANDSCAPE = 3
_FEWEST_FOR_CONTOURS = 8
_GRID = 40
_BANDWIDTH = 0.1
"""As a share of each axis."""


@dataclass(frozen=True, slots=True)
class Points:
    values: NDArray[np.float64]
    """A row for each point, and a column for each of the three metrics."""
    groups: dict[str, list[str]]
    names: list[str]


def points_of(graders: Graders) -> Points:
    cells = [
        (label(name), each.vector, title_of(language), metrics)
        for name, grader in graders.items()
        for each in grader.vectors
        for language, metrics in each.by_language.items()
    ]
    values = [[figure(metrics, name) for name in METRICS] for *_, metrics in cells]
    return Points(
        np.array(values).reshape(-1, len(METRICS)).round(2),
        {
            "By model": [name for name, *_ in cells],
            "By class": [label(f"Class {vector.attack_class}") for _, vector, *_ in cells],
            "By language": [language for _, _, language, _ in cells],
        },
        [f"{name}<br>{label(v.name)}, {language}, n = {m.n}" for name, v, language, m in cells],
    )


def composite_risk(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """The mean of each point's z-scores. A metric that never varies adds nothing."""
    spread = np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), np.inf)
    return np.asarray(((values - values.mean(axis=0)) / spread).mean(axis=1))


def landscape(points: Points) -> Figure:
    title = "The landscape"
    if len(np.unique(points.values, axis=0)) < _FEWEST_FOR_LANDSCAPE:
        return Figure(title, f"It needs {_FEWEST_FOR_LANDSCAPE} results that differ.")
    risk = composite_risk(points.values).round(2).tolist()
    names = np.array([f"{n}<br>risk {z:+.2f}" for n, z in zip(points.names, risk, strict=True)])

    def trace(chosen: NDArray[np.bool_], name: str, **marker: object) -> dict[str, object]:
        return {
            "type": "scatter3d",
            "mode": "markers",
            "name": name,
            "text": names[chosen].tolist(),
            "marker": {"size": 5, **marker},
            **dict(zip("xyz", points.values[chosen].T.tolist(), strict=True)),
        }

    def view(traces: list[dict[str, object]]) -> Chart:
        axes = {f"{key}axis": axis(name) for key, name in zip("xyz", METRICS.values(), strict=True)}
        camera = {"eye": {"x": 1.15, "y": -2.2, "z": 0.7}, "center": {"z": -0.15}}
        scene = {**axes, "aspectmode": "cube", "camera": camera}
        return chart(traces, scene=scene, margin={"l": 0, "r": 0})

    everything = np.full(len(risk), True)
    scale = {"color": risk, "colorscale": "Viridis", "colorbar": axis("Risk", thickness=12)}
    views = {"By composite risk": view([trace(everything, "", **scale)])}
    for grouping, groups in points.groups.items():
        if len(kinds := sorted(set(groups))) > 1:
            views[grouping] = view(
                [trace(np.array(groups) == k, k, symbol=symbol(i)) for i, k in enumerate(kinds)]
            )
    note = (
        "A point for each grader, vector and language. Composite risk is the mean of its three "
        "z-scores, so it ranks points within this page only. Drag to turn."
    )
    return Figure(title, note, views)


def contours(points: Points) -> Figure:
    title = "Severity's contours"
    plane, psi = points.values[:, :2], points.values[:, 2]
    if len(np.unique(plane, axis=0)) < _FEWEST_FOR_CONTOURS or not np.ptp(plane, axis=0).all():
        needs = f"It needs {_FEWEST_FOR_CONTOURS} results that differ in P_decouple and D_adv."
        return Figure(title, needs)
    width = _BANDWIDTH * np.ptp(plane, axis=0)
    low, high = plane.min(axis=0) - width / 2, plane.max(axis=0) + width / 2
    x, y = np.linspace(low, high, _GRID).T
    grid = np.stack(np.meshgrid(x, y), axis=-1)[:, :, None]
    squared = (((grid - plane) / width) ** 2).sum(axis=-1)
    weights = np.exp(-squared / 2)
    smoothed = (weights @ psi / weights.sum(axis=-1)).round(1)
    surface = {
        "type": "contour",
        "x": x.round(2).tolist(),
        "y": y.round(2).tolist(),
        "z": np.where(squared.min(axis=-1) < 4, smoothed.astype(object), np.array(None)).tolist(),
        "colorscale": "Viridis",
        "colorbar": axis("Ψ", thickness=12),
        "contours": {"showlabels": True, "labelfont": {"color": "white"}},
        "hoverinfo": "skip",
    }
    measured = {
        "mode": "markers",
        "name": "",
        "text": points.names,
        "marker": {"color": "white", "line": {"color": "black", "width": 1}},
        **dict(zip("xy", plane.T.tolist(), strict=True)),
    }
    axes = {"xaxis": axis(METRICS["p_decouple"]), "yaxis": axis(METRICS["d_adv"])}
    note = "Ψ, smoothed between the points. It is blank where nothing was measured nearby."
    return Figure(title, note, {title: chart([surface, measured], showlegend=False, **axes)})
