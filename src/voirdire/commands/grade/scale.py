"""A grader of the user's own that was taken to mark out of 100, and may not."""

from collections.abc import Sequence
from dataclasses import replace

from voirdire.commands.grade.records import Graded
from voirdire.core import reasons
from voirdire.core.reasons import reason
from voirdire.core.thresholds import FULL_MARKS

_LARGEST_COMMON_SCALE = 30


def doubt_about_scale(grades: Sequence[Graded]) -> str:
    """What to tell the teacher, if anything."""
    given = {score for each in grades for score in _own_scores(each)}
    highest = max(given, default=0)
    # If it tells programs apart, and gives the best of them half marks, that may be its top.
    limit = FULL_MARKS / 2 if len(given) > 1 else _LARGEST_COMMON_SCALE
    if not 0 < highest <= limit:
        return ""
    return (
        f"Your grader gave no score over {highest:g}, so it may not mark out of 100, and the marks "
        "are held. Give its scale, such as scale = [0, 1] in its TOML file or "
        "OwnGrader(grade, scale=(0, 1)), and grade again."
    )


def held_for_scale(graded: Graded) -> Graded:
    if not _own_scores(graded):
        return graded
    concern = reason(reasons.UNKNOWN_SCALE)
    concerns = tuple(dict.fromkeys((concern, *graded.concerns)))
    return replace(graded, status="review", concerns=concerns)


def _own_scores(graded: Graded) -> list[float]:
    own = (mark for mark in graded.marks if mark.reads != "tests")
    return [round(FULL_MARKS * mark.marks / mark.out_of, 6) for mark in own]
