"""A grader of the user's own that was taken to mark out of 100, and may not."""

from collections.abc import Sequence
from dataclasses import replace

from voirdire.commands.grade.records import Graded
from voirdire.core import reasons
from voirdire.core.assignment import Submission
from voirdire.core.reasons import reason
from voirdire.core.thresholds import FULL_MARKS
from voirdire.run import Run

_LARGEST_COMMON_SCALE = 30


def hold_if_off_scale(run: Run, run_id: str, submissions: Sequence[Submission]) -> tuple[str, ...]:
    """Returns what the teacher should know."""
    stored = (run.store.get(run_id, Graded, each.id) for each in submissions)
    grades = [each for each in stored if each and _own_scores(each)]
    given = {score for each in grades for score in _own_scores(each)}
    highest = max(given, default=0)
    # If it tells programs apart, and gives the best of them half marks, that may be its top.
    limit = FULL_MARKS / 2 if len(given) > 1 else _LARGEST_COMMON_SCALE
    if not 0 < highest <= limit:
        return ()
    notice = (
        f"Your grader gave no score over {highest:g}, so it may not mark out of 100, and the marks "
        "are held. Give its scale, such as scale = [0, 1] in its TOML file or "
        "OwnGrader(grade, scale=(0, 1)), and grade again."
    )
    run.store.put(run_id, (((each.id,), _held(each)) for each in grades))
    run.progress.note(notice)
    return (notice,)


def _held(graded: Graded) -> Graded:
    concerns = tuple(dict.fromkeys((reason(reasons.UNKNOWN_SCALE), *graded.concerns)))
    return replace(graded, status="review", concerns=concerns)


def _own_scores(graded: Graded) -> list[float]:
    own = (mark for mark in graded.marks if mark.reads != "tests")
    return [round(FULL_MARKS * mark.marks / mark.out_of, 6) for mark in own]
