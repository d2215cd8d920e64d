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
from voirdire.run import Run
from voirdire.store import digest

COMMAND = "grade"
_INTERIM = "interim"
_MOST_NAMED = 5


class Regrade:
    def __init__(self, run: Run, run_id: str, plan: GradePlan, cohort: Cohort) -> None:
        self._run = run
        self._id = run_id
        self._store = store = run.store
        self._plan = plan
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

    def begin(self) -> None:
        """Before any mark is stored, so that a sudden death loses nothing either."""
        self._run.keeps_earlier_results = True
        with self._store.transaction():
            self._run.begin(self._id, self._plan, self._plan.notices)
            for name in self._kept:
                self._copy(self._before.run, name)
            self._show(list(self._kept), "")

    def end(self, notices: tuple[str, ...]) -> None:
        """The notices are of what only the marks themselves could show."""
        self._plan = replace(self._plan, notices=(*self._plan.notices, *notices))
        self._store.put(self._id, [((), self._plan)])
        now = read_class(self._store, self._id)
        results = {each.id: each for each in now.grades}
        scored = any(each.grader_score is not None for each in now.grades)
        is_whole = WORTH_ASKING_AGAIN.isdisjoint(each.outcome for each in now.queue)

        def is_missing(name: str) -> bool:
            if not (graded := results.get(name)):
                return not (is_whole and scored)
            if not scored:
                return graded.outcome is not None
            return graded.score is None and graded.outcome in WORTH_ASKING_AGAIN

        missing = list(filter(is_missing, self._kept))
        failures = (results[name] for name in (*missing, *results) if name in results)
        why = (each.reason for each in failures if each.outcome not in (None, Outcome.ANSWERED))
        self._show(missing, next(why, ""))

    def _show(self, missing: list[str], why: str) -> None:
        self._run.id = _INTERIM if missing else self._id
        with self._store.transaction():
            if missing:
                self._fill_interim(missing, why)
            self._store.open_run(self._run.id, COMMAND)

    def _fill_interim(self, missing: list[str], why: str) -> None:
        before = self._before
        students = tuple(dict.fromkeys([*self._plan.students, *self._kept]))
        for name in students:
            if name not in self._kept:
                self._copy(self._id, name)
        notices = before.plan.notices[1:] if before.interim else before.plan.notices
        notices = (self._notice(missing, why), *dict.fromkeys(notices + self._plan.notices))
        shown = replace(before.plan, students=students, notices=notices)
        self._store.put(_INTERIM, [((), shown), ((), Interim(tuple(missing)))])

    def _copy(self, source: str, name: str) -> None:
        self._store.copy(source, _INTERIM, Graded, name)
        self._store.copy(source, _INTERIM, GradeDetails, name)
        if graded := self._store.get(source, Graded, name):
            self._store.copy(source, _INTERIM, AnswerKey, graded.problem)

    def _notice(self, missing: list[str], why: str) -> str:
        new, old = (each.marker or "the tests" for each in (self._plan, self._before.plan))
        who = ", ".join(missing) if len(missing) <= _MOST_NAMED else f"{len(missing):,} students"
        cause = f" ({why.rstrip('.')})" if why else ""
        return (
            f"The regrade by {new} is unfinished, with no mark for {who}{cause}. Until it is "
            f"finished, unchanged programs keep their earlier marks, by {old} under the tests and "
            "rubric of that time."
        )
