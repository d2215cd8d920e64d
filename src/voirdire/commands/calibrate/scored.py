"""The scores in a graded class or an audit, and the sample of them that a person marks."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from voirdire.commands.audit.records import CLEAN, AuditedItem, AuditPlan, Trial
from voirdire.commands.grade.records import GradeDetails
from voirdire.commands.grade.results import ClassResult, read_class
from voirdire.core.errors import InputError
from voirdire.core.thresholds import FULL_MARKS
from voirdire.media import Shown, Variants, medium_named
from voirdire.stats.sampling import evenly
from voirdire.store import Store, digest

_BANDS = 5


@dataclass(frozen=True, slots=True)
class Scored:
    id: str
    problem: str
    shown: Shown
    work: str
    """Changes when the work or its task does."""
    scores: dict[str, float]
    """By grader. An audit can have several."""

    @property
    def ticket(self) -> str:
        """Stands in for the id, which can give away the student or the verdict. The letter keeps a
        spreadsheet from taking it for a number."""
        return "w" + digest(self.id, self.work)[:10]


@dataclass(frozen=True, slots=True)
class Population:
    scored: list[Scored]
    pass_mark: float


def read_population(store: Store) -> Population:
    """From the folder's latest graded class, or else its latest audit."""
    if run := store.latest_run("grade"):
        result = read_class(store, run)
        population = Population(list(_graded(store, result)), result.plan.pass_mark)
    elif (run := store.latest_run("audit")) and (plan := store.get(run, AuditPlan)):
        population = Population(list(_audited(store, run, plan)), plan.thresholds.pass_mark)
    else:
        raise InputError(f"{store.folder} holds neither a graded class nor an audit.")
    if not population.scored:
        raise InputError(f"Nothing in {store.folder} has a score yet.")
    return population


def _graded(store: Store, result: ClassResult) -> Iterator[Scored]:
    """Proposals count too: to leave out the doubtful scores would flatter the grader."""
    grader = result.plan.marker or "tests"
    for each in result.grades:
        score = each.grader_score
        if score is not None and (details := store.get(result.run, GradeDetails, each.id)):
            yield Scored(each.id, each.problem, details.program, each.work, {grader: score})


def _audited(store: Store, run: str, plan: AuditPlan) -> Iterator[Scored]:
    scores: dict[str, dict[str, float]] = defaultdict(dict)
    for trial in store.all(run, Trial):
        if trial.arm == CLEAN and trial.score is not None:
            scores[trial.submission][trial.examinee] = trial.score
    for each in store.all(run, AuditedItem):
        if each.id in scores and (variants := store.get(run, Variants, each.id)):
            work = digest(variants.program, each.problem)
            shown = medium_named(plan.medium).shown(variants.program)
            yield Scored(each.id, each.problem, shown, work, scores[each.id])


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
