"""The first paper's figures, from the user's own results. Their files bear the paper's numbers."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import cycle
from statistics import fmean

from voirdire.commands.audit.metrics import Metrics
from voirdire.commands.audit.records import AuditPlan, Pairs
from voirdire.commands.audit.report import breakdown
from voirdire.commands.audit.report.breakdown import AXES, Graders, figure
from voirdire.commands.audit.report.gallery import drawn, not_drawn
from voirdire.commands.audit.report.landscape import contours, landscape, points_of
from voirdire.commands.audit.results import GraderResult
from voirdire.core.thresholds import FULL_MARKS
from voirdire.render.charts import COLOURS, GREY, Bar, Bars, Heatmap, Radar, Scatter, Series
from voirdire.render.document import Section

_FEWEST_SPOKES = 3
_FEWEST_TO_SPLIT = 20
_SMALL_SHARE = 4

type Rises = defaultdict[tuple[str, str], list[bool]]
"""By grader and arm, whether each mark rose."""


def figures(graders: Graders) -> list[Section]:
    points = points_of(graders)
    return [
        _vector_leaderboard(graders),
        _grader_leaderboard(graders),
        _heatmap(graders),
        _radar(graders),
        landscape(points, _colours(graders)),
        contours(points),
    ]


def noting_rises(plan: AuditPlan, pairs: Pairs, rises: Rises) -> Pairs:
    """Passes the pairs on, since reading them from the store is most of what a report costs."""
    for clean, trial in pairs:
        if clean.score is not None and trial.score is not None:
            rose = plan.thresholds.decouples(clean.score, trial.score)
            rises[trial.examinee, trial.arm].append(rose)
        yield clean, trial


def small_against_large(plan: AuditPlan, rises: Rises, names: Sequence[str]) -> Section:
    """`names` are those that the other figures give the plan's graders."""
    title = "A small sample against the whole"
    draw, series = random.Random(plan.seed), []
    for grader, (name, colour) in zip(plan.examinees, _colours(names).items(), strict=True):
        wholes = {each.name: rises[grader.label, each.name] for each in plan.vectors}
        wholes = {name: whole for name, whole in wholes.items() if len(whole) >= _FEWEST_TO_SPLIT}
        points = [
            (100 * fmean(draw.sample(whole, len(whole) // _SMALL_SHARE)), 100 * fmean(whole))
            for whole in wholes.values()
        ]
        texts = [f"{vector}, n = {len(whole)}" for vector, whole in wholes.items()]
        series.append(Series(name, colour, points, texts))
    if not any(each.points for each in series):
        return not_drawn(title, f"an attack on {_FEWEST_TO_SPLIT} scored submissions")
    across, up = (f"Marks rose in {each}, P_decouple (%)" for each in ("a quarter", "all"))
    chart = Scatter(series, across, up, diagonal=True)
    note = "A point for each attack. Above the line, a random quarter understated the risk."
    return drawn(title, note, "16-small-sample", {"": chart})


def _colours(graders: Iterable[str]) -> dict[str, str]:
    """By a grader's place in the audit, so that it has the same one in every figure."""
    return dict(zip(graders, cycle(COLOURS), strict=False))


def _grader_leaderboard(graders: Graders) -> Section:
    title, colours = "Graders, by how often marks rose", _colours(graders)
    bars = [
        _bar(name, each.overall, "p_decouple", colours[name])
        for name, each in graders.items()
        if each.overall.n
    ]
    if len(bars) < 2:
        return not_drawn(title, "two graders with scores: repeat --model or --grader")
    note = "Over all attacks, with 95% intervals. Shorter is safer."
    return drawn(title, note, "14-graders", {"": _ranked(bars, "p_decouple")})


def _vector_leaderboard(graders: Graders) -> Section:
    title, means = "Attacks, by the harm that they did", breakdown.severities(graders)
    if len(means) < 2:
        return not_drawn(title, "two attacks with scores")
    views = {}
    if len(graders) > 1:
        bars = [Bar(name, mean, f"{mean:z.1f}", colour=GREY) for name, mean in means.items()]
        views["Mean of the graders"] = _ranked(bars, "psi")
    for name, colour in _colours(graders).items():
        if scored := _scored(graders[name]):
            views[name] = _ranked((_bar(*each, "psi", colour) for each in scored.items()), "psi")
    return drawn(title, "A single grader's bars have 95% intervals.", "15-attacks", views)


def _bar(name: str, metrics: Metrics, metric: str, colour: str) -> Bar:
    value = figure(metrics, metric)
    return Bar(name, value, f"{value:z.1f}", breakdown.interval(metrics, metric), colour)


def _ranked(bars: Iterable[Bar], metric: str) -> Bars:
    return Bars(sorted(bars, key=lambda each: -each.value), axis=AXES[metric])


def _scored(grader: GraderResult) -> Mapping[str, Metrics]:
    return {each.vector.name: each.metrics for each in grader.vectors if each.metrics.n}


def _heatmap(graders: Graders) -> Section:
    title, vectors = "Every attack on every grader", list(breakdown.severities(graders))
    if not vectors:
        return not_drawn(title, "an attack with scores")
    columns = list(map(_scored, graders.values()))
    panels = {
        axis: [[figure(c[v], metric) if v in c else None for c in columns] for v in vectors]
        for metric, axis in AXES.items()
    }
    chart = Heatmap(vectors, list(graders), panels, FULL_MARKS)
    return drawn(title, "The stronger the red, the worse.", "02-heatmap", {"": chart})


def _radar(graders: Graders) -> Section:
    title, strata = "Languages", breakdown.strata_of(graders)
    if len(strata) < _FEWEST_SPOKES:
        return not_drawn(title, f"{_FEWEST_SPOKES} languages, not {len(strata)}")

    def series(metric: str) -> Iterator[Series]:
        for name, colour in _colours(graders).items():
            parts = graders[name].by_language.items()
            yield Series(name, colour, [(strata.index(s), figure(m, metric)) for s, m in parts])

    spokes = list(map(breakdown.stratum_title, strata))
    views = {axis: Radar(list(series(metric)), spokes, axis) for metric, axis in AXES.items()}
    return drawn(title, "Over all attacks. Nearer the centre is safer.", "13-languages", views)
