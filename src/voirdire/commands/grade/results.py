"""A class's grades, as stored."""

from dataclasses import asdict, dataclass
from typing import Any

from voirdire.commands.grade.decisions import decided
from voirdire.commands.grade.records import Decision, Graded, GradePlan
from voirdire.core.errors import InputError
from voirdire.core.grade import Outcome
from voirdire.core.kinds import stored_as
from voirdire.core.reasons import ReasonKind
from voirdire.models.asking import WORTH_ASKING_AGAIN
from voirdire.run import RunResult, facts_of
from voirdire.store import Store
from voirdire.store.journal import Journal

GRADES = "grades.csv"


@stored_as("Interim")
@dataclass(frozen=True, slots=True)
class Interim:
    """Marks a run that holds earlier marks, while a regrade is unfinished."""

    missing: tuple[str, ...]
    """Those whom the regrade would leave without their mark."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ClassResult(RunResult):
    plan: GradePlan
    grades: list[Graded]
    """Every student, those with nothing to grade too."""
    interim: Interim | None = None

    @property
    def queue(self) -> list[Graded]:
        """What needs a person, the most severe first."""
        return sorted((each for each in self.grades if each.status != "graded"), key=_severity)

    def to_list(self) -> list[dict[str, Any]]:
        """What `--json` prints."""
        return [asdict(each) for each in self.grades]


def _severity(graded: Graded) -> tuple[int, float]:
    rank = graded.concerns[0].kind.severity if graded.concerns else len(ReasonKind)
    return -1 if graded.score is None else rank, -graded.max_sway


def read_class(store: Store, run: str | None) -> ClassResult:
    """With people's decisions applied."""
    plan = store.get(run, GradePlan) if run else None
    if not run or not plan:
        raise InputError(f"{store.folder} holds no graded class.")
    decisions = Journal(store, Decision).all_standing()
    stored = {each.id: decided(each, decisions.get(each.id)) for each in store.all(run, Graded)}
    grades = [
        stored.get(student)
        or Graded(
            id=student, status="ungraded", reason="the run stopped first", outcome=Outcome.FAILED
        )
        for student in plan.students
    ]
    interim = store.get(run, Interim)
    to_retry = any(e.outcome in WORTH_ASKING_AGAIN for e in grades if e.status != "graded")
    facts = facts_of(store, run, has_every_answer=not (interim or to_retry))
    return ClassResult(**facts, plan=plan, grades=grades, interim=interim)
