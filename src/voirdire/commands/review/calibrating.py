"""Marking a calibration sample, with no sight of the grader's scores or the students' ids."""

from voirdire.commands.calibrate.marks import HumanMark, store_mark
from voirdire.commands.calibrate.scored import Scored, draw_sample, read_population
from voirdire.commands.grade.records import AnswerKey
from voirdire.commands.review.queue import Item, QueueRow, ReviewAnswer
from voirdire.core.errors import InputError
from voirdire.store import Store, digest
from voirdire.store.journal import Journal


class CalibrationQueue:
    title = "Calibration"
    template = "calibration.html"

    def __init__(self, store: Store, size: int, seed: int) -> None:
        self._store = store
        self._journal = Journal(store, HumanMark)
        self._run = store.latest_run("grade") or ""
        sample = draw_sample(read_population(store).scored, size, seed)
        self._sample = {each.ticket: each for each in sample}

    def rows(self) -> list[QueueRow]:
        marks = self._journal.all_standing()
        return [_row(ticket, marks.get(ticket)) for ticket in self._sample]

    def item(self, name: str) -> Item:
        work, mark = self._work(name), self._journal.standing(name)
        history = self._journal.history(name)
        key = self._store.get(self._run, AnswerKey, work.problem)
        details = {
            "program": work.shown,
            "problem": work.problem,
            "statement": key and key.statement,
            "mark": mark and mark.score,
        }
        return Item(_row(name, mark), digest(history), history, bool(mark), details)

    def answer(self, name: str, answer: ReviewAnswer, by: str) -> None:
        store_mark(self._store, self._work(name), answer.mark(None), by=by)

    def undo(self, name: str, by: str) -> None:
        self._journal.undo(name, by)

    def publish(self) -> None:
        """`calibrate` reads the store alone."""

    def _work(self, ticket: str) -> Scored:
        if ticket not in self._sample:
            raise InputError(f"{ticket} is not in the sample.")
        return self._sample[ticket]


def _row(ticket: str, mark: HumanMark | None) -> QueueRow:
    return QueueRow(ticket, f"{mark.score:g}" if mark else "to mark", waiting=not mark)
