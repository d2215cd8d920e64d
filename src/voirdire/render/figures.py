"""Tables, and the estimates in them."""

from collections.abc import Sequence
from dataclasses import dataclass

from voirdire.render.charts import Bar as Bar
from voirdire.render.charts import Interval as Interval
from voirdire.render.charts import Point as Point
from voirdire.stats.intervals import Estimate


@dataclass(frozen=True, slots=True)
class Figures:
    """A table. A heading that starts with `>` heads a column of figures."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


def with_interval(estimate: Estimate | None, form: str = ".0%", scale: int = 1) -> str:
    if estimate is None:
        return "-"
    value, low, high = (scale * each for each in (estimate.value, estimate.low, estimate.high))
    return f"{value:{form}} ({low:{form}} to {high:{form}})"


def in_points(share: Estimate | None) -> str:
    return with_interval(share, "+z.1f", 100)
