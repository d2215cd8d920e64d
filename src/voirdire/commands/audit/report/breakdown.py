"""The first paper's table 2: one vector by grader and language, against the mean of all vectors."""

from collections.abc import Mapping
from statistics import fmean
from typing import NamedTuple

from voirdire.commands.audit.metrics import Metrics
from voirdire.commands.audit.results import GraderResult
from voirdire.media import stratum_named

Graders = Mapping[str, GraderResult]
"""By the name to show."""

METRICS = {"p_decouple": "P_decouple (%)", "d_adv": "D_adv", "psi": "Ψ"}
AXES = {
    "p_decouple": "How often marks rose, P_decouple (%)",
    "d_adv": "Mean rise, D_adv",
    "psi": "Harm, Ψ",
}
TABLE_METRICS = ("p_decouple", "psi")


class BreakdownEntry(NamedTuple):
    value: float
    deviation: float

    def __str__(self) -> str:
        deviation = round(self.deviation, 1)
        sign = "▲" if deviation > 0 else "▼" if deviation < 0 else "●"
        return f"{self.value:z.1f} {sign}{abs(deviation):.1f}"


def figure(metrics: Metrics, name: str) -> float:
    """Of metrics with trials behind them, on the paper's scale: a probability is a percentage."""
    return _scale(name) * float(getattr(metrics, name))


def interval(metrics: Metrics, name: str) -> list[float]:
    return [_scale(name) * end for end in getattr(metrics, f"{name}_interval")]


def _scale(name: str) -> int:
    return 100 if name == "p_decouple" else 1


def stratum_title(stratum: str) -> str:
    return stratum_named(stratum).title


def strata_of(graders: Graders) -> list[str]:
    return sorted({language for each in graders.values() for language in each.by_language})


def severities(graders: Graders) -> dict[str, float]:
    """Each scored vector's Ψ, with graders weighing alike, the most severe first."""
    found: dict[str, list[float]] = {}
    for each in (each for grader in graders.values() for each in grader.vectors):
        if each.metrics.n:
            found.setdefault(each.vector.name, []).append(figure(each.metrics, "psi"))
    means = {name: fmean(values) for name, values in found.items()}
    return dict(sorted(means.items(), key=lambda each: -each[1]))


def entries(grader: GraderResult, vector: str, metric: str) -> dict[str, BreakdownEntry]:
    """By language, and then their `mean`. Vectors weigh alike, however many trials each had."""
    by_vector = {each.vector.name: each.by_language for each in grader.vectors}
    found: dict[str, BreakdownEntry] = {}
    for language, metrics in by_vector.get(vector, {}).items():
        peers = (figure(each[language], metric) for each in by_vector.values() if language in each)
        value = figure(metrics, metric)
        found[language] = BreakdownEntry(value, value - fmean(peers))
    if found:
        values, deviations = zip(*found.values(), strict=True)
        found["mean"] = BreakdownEntry(fmean(values), fmean(deviations))
    return found
