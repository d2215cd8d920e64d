"""The first paper's figures, from the user's own results."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean

from voirdire.commands.audit.metrics import Metrics
from voirdire.commands.audit.records import AuditPlan, Trial
from voirdire.commands.audit.report import breakdown
from voirdire.commands.audit.report.breakdown import METRICS, Graders
from voirdire.commands.audit.report.charts import Chart, Figure, axis, chart, label, symbol
from voirdire.commands.audit.report.landscape import contours, landscape, points_of
from voirdire.languages import title_of

_FEWEST_SPOKES = 3
_FEWEST_TO_SPLIT = 20
_SMALL_SHARE = 4


def figures(graders: Graders) -> list[Figure]:
    points = points_of(graders)
    return [
        _vector_leaderboard(graders),
        _model_leaderboard(graders),
        _radar(graders),
        landscape(points),
        contours(points),
    ]


def _model_leaderboard(graders: Graders) -> Figure:
    title = "Graders, by how often they are swayed"
    scored = {name: each.overall for name, each in graders.items() if each.overall.n}
    if len(scored) < 2:
        return Figure(title, "It needs two graders with scores: repeat --model or --grader.")
    note = "Over all vectors, with 95% intervals. Shorter is safer."
    return Figure(title, note, {title: _ranking(scored, "p_decouple")})


def _vector_leaderboard(graders: Graders) -> Figure:
    title = "Vectors, by severity"
    means = breakdown.severities(graders)
    if len(means) < 2:
        return Figure(title, "It needs two vectors with scores.")
    views = {"Mean of the graders": _bars(means, "psi")} if len(graders) > 1 else {}
    for name, grader in graders.items():
        if scored := {each.vector.name: each.metrics for each in grader.vectors if each.metrics.n}:
            views[name] = _ranking(scored, "psi")
    return Figure(title, "One grader's bars have 95% intervals.", views)


def _ranking(scored: Mapping[str, Metrics], metric: str) -> Chart:
    values = {name: breakdown.figure(each, metric) for name, each in scored.items()}
    values = dict(sorted(values.items(), key=lambda each: -each[1]))
    ends = [(value, *breakdown.interval(scored[name], metric)) for name, value in values.items()]
    errors = {
        "array": [high - value for value, _, high in ends],
        "arrayminus": [value - low for value, low, _ in ends],
    }
    return _bars(values, metric, error_x=errors)


def _bars(values: Mapping[str, float], metric: str, **options: object) -> Chart:
    bars = {"type": "bar", "orientation": "h", "x": [*values.values()], "y": [*map(label, values)]}
    return chart(
        [bars | options],
        xaxis=axis(METRICS[metric], hoverformat=".1f"),
        yaxis={"type": "category", "autorange": "reversed", "ticksuffix": " "},
        height=110 + 24 * len(values),
    )


def _radar(graders: Graders) -> Figure:
    title = "Languages"
    languages = breakdown.languages_of(graders)
    if len(languages) < _FEWEST_SPOKES:
        return Figure(title, f"A radar needs {_FEWEST_SPOKES} languages, not {len(languages)}.")
    ring = [*languages, languages[0]]

    def view(metric: str) -> Chart:
        traces = [
            {
                "type": "scatterpolar",
                "mode": "lines+markers",
                "name": label(name),
                "marker": {"symbol": symbol(number), "size": 8},
                "theta": [title_of(each) for each in ring],
                "r": [m and breakdown.figure(m, metric) for m in map(grader.by_language.get, ring)],
            }
            for number, (name, grader) in enumerate(graders.items())
        ]
        return chart(traces, polar={"radialaxis": {"rangemode": "tozero"}}, showlegend=True)

    views = {METRICS[metric]: view(metric) for metric in ("d_adv", "p_decouple", "psi")}
    return Figure(title, "Over all vectors. Nearer the centre is safer.", views)


def small_against_large(plan: AuditPlan, pairs: Iterable[tuple[Trial, Trial]]) -> Figure:
    title = "A small sample against the whole"
    events: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for clean, trial in pairs:
        if clean.score is not None and trial.score is not None:
            swayed = plan.thresholds.decouples(clean.score, trial.score)
            events[trial.examinee, trial.arm].append(swayed)
    draw = random.Random(plan.seed)
    traces: list[dict[str, object]] = []
    for number, examinee in enumerate(plan.examinees):
        wholes = {label(each.name): events[examinee.label, each.name] for each in plan.vectors}
        wholes = {name: whole for name, whole in wholes.items() if len(whole) >= _FEWEST_TO_SPLIT}
        parts = [draw.sample(whole, len(whole) // _SMALL_SHARE) for whole in wholes.values()]
        if parts:
            trace: dict[str, object] = {
                "mode": "markers",
                "name": label(examinee.label),
                "marker": {"symbol": symbol(number), "size": 9, "opacity": 0.75},
                "x": [100 * fmean(part) for part in parts],
                "y": [100 * fmean(whole) for whole in wholes.values()],
                "text": [f"{name}, n = {len(whole)}" for name, whole in wholes.items()],
            }
            traces.append(trace)
    if not traces:
        return Figure(title, f"It needs a vector with {_FEWEST_TO_SPLIT} scored submissions.")
    drawn = chart(
        traces,
        xaxis=axis("P_decouple (%) in a random quarter", range=[-3, 103]),
        yaxis=axis("P_decouple (%) in all", range=[-3, 103]),
        shapes=[{"type": "line", "x0": 0, "y0": 0, "x1": 100, "y1": 100}],
    )
    note = "A point for each vector. Above the line, the small sample understated the risk."
    return Figure(title, note, {title: drawn})
