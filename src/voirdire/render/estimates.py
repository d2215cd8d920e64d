"""An estimate in words, with its interval."""

from voirdire.stats.intervals import Estimate


def with_interval(estimate: Estimate | None, form: str = ".0%", scale: int = 1) -> str:
    if estimate is None:
        return "-"
    value, low, high = (scale * each for each in (estimate.value, estimate.low, estimate.high))
    return f"{value:{form}} ({low:{form}} to {high:{form}})"


def in_points(share: Estimate | None) -> str:
    return with_interval(share, "+z.1f", 100)
