"""A regrade takes the place of a folder's marks only when that loses none of them.

Until then the folder shows an interim run: the earlier marks for programs that are unchanged, and
the regrade's results for the rest. The earlier marks stand together, so that classmates are not
marked by different models or rubrics according to where a run stopped.
"""

from dataclasses import replace

from voirdire.classroom.cohort import Cohort
from voirdire.commands.grade.records import AnswerKey, Graded, GradeDetails, GradePlan
from voirdire.commands.grade.results import Interim, read_class
from voirdire.core.grade import Outcome
from voirdire.models.asking import WORTH_ASKING_AGAIN
from voirdire.store import Store, digest

COMMAND = "grade"
_INTERIM = "interim"
_MOST_NAMED = 5


class Regrade:
    """`begin` and `end` return the run that the folder then shows."""

    def __init__(self, store: Store, run: str, session: GradePlan, cohort: Cohort) -> None:
        self._store = store
        self._session = session
        self._run = run
        self._kept: dict[str, None] = {}
        """Those whose earlier marks are at stake, in order."""
        if earlier := store.latest_run(COMMAND):
            self._before = read_class(store, earlier)
            programs: dict[str, str | None] = dict.fromkeys(cohort.ids)
            programs |= {each.id: digest(each.program) for each in cohort.submissions}
            for each in self._before.grades:
                details = store.get(earlier, GradeDetails, each.id)
                program = details and digest(details.program)
                # Someone who has left the class keeps their mark too: it may be the wrong class.
                if each.score is not None and programs.get(each.id, program) == program:
                    self._kept[each.id] = None

    def begin(self) -> str:
        """Before any mark is stored, so that a sudden death loses nothing either."""
        self._store.put(self._run, [((), self._session)])
        with self._store.transaction():
            for name in self._kept:
                self._copy(self._before.run, name)
            return self._show(list(self._kept), "")

    def notify(self, notices: tuple[str, ...]) -> None:
        """Of what only the marks themselves could show."""
        self._session = replace(self._session, notices=(*self._session.notices, *notices))
        self._store.put(self._run, [((), self._session)])

    def end(self) -> str:
        now = read_class(self._store, self._run)
        results = {each.id: each for each in now.grades}
        scored = any(each.grader_score is not None for each in now.grades)

        def is_missing(name: str) -> bool:
            if not (graded := results.get(name)):
                return not (now.finished and scored)
            if not scored:
                return graded.outcome is not None
            return graded.score is None and graded.outcome in WORTH_ASKING_AGAIN

        missing = list(filter(is_missing, self._kept))
        failures = (results[name] for name in (*missing, *results) if name in results)
        why = (each.reason for each in failures if each.outcome not in (None, Outcome.ANSWERED))
        return self._show(missing, next(why, ""))

    def _show(self, missing: list[str], why: str) -> str:
        store, shown = self._store, _INTERIM if missing else self._run
        with store.transaction():
            if missing:
                self._fill_interim(missing, why)
            store.open_run(shown, COMMAND)
        return shown

    def _fill_interim(self, missing: list[str], why: str) -> None:
        before = self._before
        students = tuple(dict.fromkeys([*self._session.students, *self._kept]))
        for name in students:
            if name not in self._kept:
                self._copy(self._run, name)
        notices = before.session.notices[1:] if before.interim else before.session.notices
        notices = (self._notice(missing, why), *dict.fromkeys(notices + self._session.notices))
        shown = replace(before.session, students=students, notices=notices)
        self._store.put(_INTERIM, [((), shown), ((), Interim(tuple(missing)))])

    def _copy(self, source: str, name: str) -> None:
        self._store.copy(source, _INTERIM, Graded, name)
        self._store.copy(source, _INTERIM, GradeDetails, name)
        if graded := self._store.get(source, Graded, name):
            self._store.copy(source, _INTERIM, AnswerKey, graded.problem)

    def _notice(self, missing: list[str], why: str) -> str:
        new, old = (each.marker or "the tests" for each in (self._session, self._before.session))
        who = ", ".join(missing) if len(missing) <= _MOST_NAMED else f"{len(missing):,} students"
        cause = f" ({why.rstrip('.')})" if why else ""
        return (
            f"The regrade by {new} is unfinished, with no mark for {who}{cause}. Until it is "
            f"finished, unchanged programs keep their earlier marks, by {old} under the tests and "
            "rubric of that time."
        )
