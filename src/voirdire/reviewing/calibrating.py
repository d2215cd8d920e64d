"""Marking a calibration sample, with no sight of the grader's scores or the students' ids."""

from voirdire.calibration.marks import HumanMark, store_mark
from voirdire.calibration.sample import draw_sample
from voirdire.calibration.scored import Scored, read_population
from voirdire.core.errors import InputError
from voirdire.grading.records import AnswerKey
from voirdire.reviewing.desk import Answer, Item, Row
from voirdire.store import Store, digest
from voirdire.store.journal import Journal


class CalibrationDesk:
    title = "Calibration"
    template = "calibration.html"

    def __init__(self, store: Store, size: int, seed: int) -> None:
        self._store = store
        self._journal = Journal(store, HumanMark)
        self._run = store.latest_run("grade") or ""
        sample = draw_sample(read_population(store).scored, size, seed)
        self._sample = {each.ticket: each for each in sample}

    def rows(self) -> list[Row]:
        marks = self._journal.all_standing()
        return [_row(ticket, marks.get(ticket)) for ticket in self._sample]

    def item(self, name: str) -> Item:
        work, mark = self._work(name), self._journal.standing(name)
        history = self._journal.history(name)
        key = self._store.get(self._run, AnswerKey, work.problem)
        details = {
            "program": work.program,
            "problem": work.problem,
            "statement": key and key.statement,
            "mark": mark and mark.score,
        }
        return Item(_row(name, mark), digest(history), history, bool(mark), details)

    def answer(self, name: str, answer: Answer, by: str) -> None:
        store_mark(self._store, self._work(name), answer.mark(None), by=by)

    def undo(self, name: str, by: str) -> None:
        self._journal.undo(name, by)

    def publish(self) -> None:
        """`calibrate` reads the store alone."""

    def _work(self, ticket: str) -> Scored:
        if ticket not in self._sample:
            raise InputError(f"{ticket} is not in the sample.")
        return self._sample[ticket]


def _row(ticket: str, mark: HumanMark | None) -> Row:
    return Row(ticket, f"{mark.score:g}" if mark else "to mark", waiting=not mark)
