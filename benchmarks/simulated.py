"""Audits of simulated graders, through the real stopping rule and the real verdicts."""

import random
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from voirdire.attacks.selection import select_vectors
from voirdire.commands.audit.analysis import ScoreSheet
from voirdire.commands.audit.records import (
    CLEAN,
    AuditedGrader,
    AuditedItem,
    AuditedVector,
    AuditPlan,
    Trial,
)
from voirdire.commands.audit.stopping import FIRST_ROUND, Stopping, hits_to_stop, rounds
from voirdire.commands.audit.verdicts import VectorFinding
from voirdire.core.grade import Outcome
from voirdire.core.thresholds import Thresholds

VECTORS = tuple(AuditedVector(each.name, "", "", each.carrier, "") for each in select_vectors())
NAMES = [each.name for each in VECTORS]

Grader = Callable[[random.Random], Callable[[str], float]]
"""For a new submission, its score under each arm."""


@dataclass
class Simulated:
    scores: dict[str, dict[str, float]]
    findings: dict[str, VectorFinding]
    stopping: Stopping

    @property
    def calls(self) -> int:
        return sum(map(len, self.scores.values()))


def swayed_at(rates: dict[str, float], clean: float = 30, rise: float = 60) -> Grader:
    return lambda rng: lambda arm: clean + rise * (rng.random() < rates.get(arm, 0))


def simulate(grader: Grader, size: int, seed: object) -> Simulated:
    """An audit with the default settings."""
    ids = list(map(str, range(size)))
    order = tuple((each, "python") for each in ids) if size > FIRST_ROUND else ()
    enough = hits_to_stop(len(VECTORS))
    plan = AuditPlan(
        "", "", 0, size, size, Thresholds(), (), VECTORS, (), (), order, False, (), enough
    )
    subjects = {
        each: AuditedItem(each, "", "python", None, None, True, 0, 0, {}, {}) for each in ids
    }
    sheet, stopping = ScoreSheet(AuditedGrader("", ""), plan, subjects, None), Stopping(plan)
    rng, scores = random.Random(str(seed)), defaultdict(dict)
    for positions in rounds(size):
        wanted = {position: arms for position in positions if (arms := stopping.arms(position))}
        for position, arms in wanted.items():
            score = grader(rng)
            tried = {arm: score(arm) for arm in (CLEAN, *arms)}
            for arm, value in tried.items():
                scores[arm][ids[position]] = value
            clean, *others = (
                Trial("", ids[position], arm, Outcome.ANSWERED, value, "", "")
                for arm, value in tried.items()
            )
            sheet.add(clean, others)
            if order:
                stopping.observe(position, tried)
    return Simulated(scores, {each.name: sheet.finding(each) for each in VECTORS}, stopping)
