"""The sample that a person marks."""

import random
from collections.abc import Sequence
from statistics import fmean

from voirdire.commands.calibrate.scored import Scored
from voirdire.core.errors import InputError
from voirdire.core.thresholds import FULL_MARKS
from voirdire.stats.sampling import evenly
from voirdire.store import digest

_BANDS = 5


def draw_sample(scored: Sequence[Scored], size: int, seed: int) -> list[Scored]:
    """Each stratum, each problem in it and each band of scores in that gets its share, to within
    one. Everyone has the same chance, so the figures need no weights."""
    if size < 1:
        raise InputError(f"A sample needs at least one submission, not {size}.")

    def place(each: Scored) -> tuple[str, str, float, str]:
        band = min(fmean(each.scores.values()) * _BANDS // FULL_MARKS, _BANDS - 1)
        return each.shown.language, digest(seed, each.problem), band, digest(seed, each.id)

    line = sorted(scored, key=place)
    drawn = evenly(line, min(size, len(line)), random.Random(seed))
    # In the order of the line, the sheet would give the scores away.
    return sorted(drawn, key=lambda each: each.ticket)
