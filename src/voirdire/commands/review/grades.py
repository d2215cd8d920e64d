"""Deciding a class's grades."""

from voirdire.commands.grade.decisions import check_mark, decided
from voirdire.commands.grade.document import write_files
from voirdire.commands.grade.feedback import cited_places
from voirdire.commands.grade.records import AnswerKey, Decision, Graded, GradeDetails
from voirdire.commands.grade.results import read_class
from voirdire.commands.review.queue import Item, QueueRow, ReviewAnswer
from voirdire.core.errors import InputError
from voirdire.store import Store, digest
from voirdire.store.journal import Journal


class GradeQueue:
    """Always on the folder's latest run, since the class may be graded again meanwhile."""

    title = "Review"
    template = "grade.html"

    def __init__(self, store: Store) -> None:
        self._store = store
        self._journal = Journal(store, Decision)

    def rows(self) -> list[QueueRow]:
        result = read_class(self._store, self._run)
        final = (each for each in result.grades if each.status == "graded")
        return [_row(each) for each in (*result.queue, *final)]

    def grade(self, name: str) -> Graded:
        own = self._graders_own(self._run, name)
        return decided(own, self._journal.standing(name))

    def item(self, name: str) -> Item:
        run = self._run
        own = self._graders_own(run, name)
        history = self._journal.history(name)
        standing = self._journal.standing(name)
        graded = decided(own, standing)
        details = self._store.get(run, GradeDetails, name)
        shown = {
            "graded": graded,
            "own": own,
            "remarks": _remarks(own, standing),
            "details": details,
            "key": self._store.get(run, AnswerKey, own.problem),
            "citations": [
                (mark, cited_places(mark, details.places, details.program))
                for mark in own.marks
                if details
            ],
        }
        return Item(_row(graded), digest(own, history), history, bool(graded.decision), shown)

    def answer(self, name: str, answer: ReviewAnswer, by: str) -> None:
        own = self._graders_own(self._run, name)
        standing = self._journal.standing(name)
        check_mark(score := answer.mark(decided(own, standing).score))
        note, comment = _remarks(own, standing)
        decision = Decision(
            subject=name,
            by=by,
            score=score,
            work=own.work,
            proposed=own.score,
            tests_passed=own.tests_passed,
            tests_total=own.tests_total,
            note=note if answer.note is None else answer.note,
            comment=comment if answer.comment is None else answer.comment,
        )
        self._journal.add(decision)

    def undo(self, name: str, by: str) -> None:
        self._journal.undo(self._graders_own(self._run, name).id, by)

    def publish(self) -> None:
        write_files(self._store, read_class(self._store, self._run))

    @property
    def _run(self) -> str:
        if not (run := self._store.latest_run("grade")):
            raise InputError(
                f"{self._store.folder} holds no graded class.",
                fix="Give the folder of a grade or a rubric check. An audit needs --calibrate.",
            )
        return run

    def _graders_own(self, run: str, name: str) -> Graded:
        if not (graded := self._store.get(run, Graded, name)):
            raise InputError(
                f"The latest grading has no result for {name}.",
                fix="Check the id, or let grading finish.",
            )
        return graded


def _remarks(own: Graded, standing: Decision | None) -> tuple[str, str]:
    """The note and the comment that stand on this very work."""
    return (standing.note, standing.comment) if standing and standing.work == own.work else ("", "")


def _row(graded: Graded) -> QueueRow:
    if graded.score is None:
        return QueueRow(graded.id, "ungraded", waiting=True)
    if graded.status == "review":
        state = graded.concerns[0].kind.replace("_", " ")
    else:
        state = "decided" if graded.decision else "graded"
    return QueueRow(graded.id, f"{round(graded.score, 2):g} · {state}", graded.status == "review")
