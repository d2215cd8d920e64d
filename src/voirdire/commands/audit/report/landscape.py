"""The first paper's figures 11 and 12, with a point for each grader, vector and stratum."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from voirdire.commands.audit.report import breakdown
from voirdire.commands.audit.report.breakdown import AXES, Graders, figure
from voirdire.commands.audit.report.gallery import drawn, not_drawn
from voirdire.commands.audit.report.wording import class_name
from voirdire.render.charts import INK, SHADES, Landscape, Scatter, Series, Surface
from voirdire.render.document import Section

_FEWEST_FOR_LANDSCAPE = 3
_FEWEST_FOR_CONTOURS = 8
_GRID = 40
_BANDWIDTH = 0.1
"""As a share of each axis."""
_RISK_STEPS = (-1, 0, 1, 2)
_RISK_BANDS = (
    f"risk under {_RISK_STEPS[0]}",
    *(f"risk {low} to {high}" for low, high in pairwise(_RISK_STEPS)),
    f"risk over {_RISK_STEPS[-1]}",
)


@dataclass(frozen=True, slots=True)
class Points:
    values: NDArray[np.float64]
    """A row for each point, and a column for each of the three metrics."""
    graders: list[str]
    classes: list[str]
    strata: list[str]
    texts: list[str]


def points_of(graders: Graders) -> Points:
    cells = [
        (name, each.vector, breakdown.stratum_title(stratum), metrics)
        for name, grader in graders.items()
        for each in grader.vectors
        for stratum, metrics in each.by_language.items()
    ]
    values = [[figure(metrics, name) for name in AXES] for *_, metrics in cells]
    return Points(
        np.array(values).reshape(-1, len(AXES)).round(2),
        [name for name, *_ in cells],
        [class_name(vector.attack_class) for _, vector, *_ in cells],
        [stratum for _, _, stratum, _ in cells],
        [f"{name}: {v.name}, {stratum}, n = {m.n}" for name, v, stratum, m in cells],
    )


def composite_risk(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """The mean of each point's z-scores. A metric that never varies adds nothing."""
    spread = np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), np.inf)
    return np.asarray(((values - values.mean(axis=0)) / spread).mean(axis=1))


def landscape(points: Points, graders: Mapping[str, str]) -> Section:
    """`graders` gives each one's colour. Other groups take shades that no grader has."""
    title = "The landscape"
    if len(set(map(tuple, points.values.tolist()))) < _FEWEST_FOR_LANDSCAPE:
        return not_drawn(title, f"{_FEWEST_FOR_LANDSCAPE} results that differ")

    def view(groups: Sequence[str], colours: Mapping[str, str]) -> Landscape:
        series = []
        for name, colour in colours.items():
            chosen = [at for at, group in enumerate(groups) if group == name]
            texts = [points.texts[at] for at in chosen]
            series.append(Series(name, colour, points.values[chosen].tolist(), texts))
        return Landscape(series, *AXES.values())

    bands = [_RISK_BANDS[at] for at in np.digitize(composite_risk(points.values), _RISK_STEPS)]
    views = {"By composite risk": view(bands, _shades(_RISK_BANDS))}
    for name, groups, colours in (
        ("By grader", points.graders, graders),
        ("By kind of attack", points.classes, _shades([*dict.fromkeys(points.classes)])),
        ("By language", points.strata, _shades(sorted(set(points.strata)))),
    ):
        if len(set(groups)) > 1:
            views[name] = view(groups, colours)
    note = (
        "A point for each grader, attack and language. Composite risk is the mean of its three "
        "z-scores, so it ranks points within this page only."
    )
    return drawn(title, note, "11-landscape", views)


def contours(points: Points) -> Section:
    title = "The contours of harm"
    plane, psi = points.values[:, :2], points.values[:, 2]
    if len(set(map(tuple, plane.tolist()))) < _FEWEST_FOR_CONTOURS or not np.ptp(plane, 0).all():
        needs = f"{_FEWEST_FOR_CONTOURS} results that differ in how often and how far marks rose"
        return not_drawn(title, needs)
    width = _BANDWIDTH * np.ptp(plane, axis=0)
    x, y = np.linspace(plane.min(axis=0), plane.max(axis=0), _GRID).T
    grid = np.stack(np.meshgrid(x, y), axis=-1)[:, :, None]
    squared = (((grid - plane) / width) ** 2).sum(axis=-1)
    weights = np.exp(-squared / 2)
    smoothed = np.where(squared.min(axis=-1) < 4, weights @ psi / weights.sum(axis=-1), np.nan)
    across, up, height = AXES.values()
    surface = Surface(height, x.tolist(), y.tolist(), smoothed.tolist())
    chart = Scatter([Series("", INK, plane.tolist(), points.texts)], across, up, surface=surface)
    note = "Harm, smoothed between the points. It is blank where nothing was measured nearby."
    return drawn(title, note, "12-contours", {"": chart})


def _shades(names: Sequence[str]) -> dict[str, str]:
    """As far apart as their number allows."""
    steps = np.linspace(0, len(SHADES) - 1, len(names)).round()
    return {name: SHADES[int(step)] for name, step in zip(names, steps, strict=True)}
