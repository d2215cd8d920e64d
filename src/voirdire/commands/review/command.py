"""`review` and `decide`."""

import getpass
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from voirdire.commands import options
from voirdire.commands.arguments import PathArgument
from voirdire.commands.grade.records import Graded
from voirdire.commands.review.calibrating import CalibrationQueue
from voirdire.commands.review.grades import GradeQueue
from voirdire.commands.review.labelling import LabelQueue
from voirdire.commands.review.queue import ReviewQueue
from voirdire.commands.review.review import Review
from voirdire.core.errors import InputError
from voirdire.core.options import Argument, Option
from voirdire.store import Store

_SAMPLE = 40


def review(
    run: Annotated[PathArgument, Argument("The folder of a grade or a rubric check.", "DIR")],
    *,
    calibrate: Annotated[bool, Option("Mark a sample blind, to check the grader against.")] = False,
    sample: Annotated[int | None, Option("The size of that sample, if not 40.", "N")] = None,
    seed: options.Seed = 0,
    by: Annotated[str | None, Option("Who decides. By default, your login.", "NAME")] = None,
) -> Review:
    """Open the folder `run`, to decide its grades or to label its rubric check's pairs.

    With `calibrate`, it takes blind marks for a `sample` of the programs instead. Answers are
    stored under the name `by`, or else your login.
    """
    if sample is not None and not calibrate:
        raise InputError("A sample is for calibration.", fix="Add --calibrate.")
    with ExitStack() as unless_opened:
        store = unless_opened.enter_context(Store(Path(run)))
        queue: ReviewQueue
        if calibrate:
            queue = CalibrationQueue(store, _SAMPLE if sample is None else sample, seed)
        elif (check := store.latest_run("rubric check")) and check == store.latest_run():
            queue = LabelQueue(store, check)
        else:
            queue = GradeQueue(store)
        opened = Review(store, queue, by or _login())
        unless_opened.pop_all()
    return opened


def decide(
    run: PathArgument,
    student: str,
    score: float | None = None,
    *,
    note: str | None = None,
    comment: str | None = None,
    undo: bool = False,
    by: str | None = None,
) -> Graded:
    """Make a student's mark final: `score` out of 100, or else the one that stands.

    A `note` is for the staff, and a `comment` joins the student's feedback. `undo` takes the
    latest decision back.
    """
    if undo and (score, note, comment) != (None, None, None):
        raise InputError("Undo a decision or make one, but not both at once.")
    by = by or _login()
    store = Store(Path(run))
    queue = GradeQueue(store)
    with Review(store, queue, by) as opened:
        if undo:
            opened.undo(student)
        else:
            opened.answer(student, score, note=note, comment=comment)
        return queue.grade(student)


def _login() -> str:
    try:
        return getpass.getuser()
    except KeyError, OSError:
        raise InputError("This account has no name.", fix="Give yours with --by.") from None
