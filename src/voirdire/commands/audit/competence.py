"""Does the grader grade at all? One that gives everyone 50 resists every attack."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from voirdire.commands.audit.records import AuditedItem
from voirdire.stats.agreement import auc, correlation
from voirdire.stats.intervals import Estimate


@dataclass(frozen=True, slots=True)
class ScoreAgreement:
    against: Literal["tests", "known verdicts", "human marks"]
    measure: Literal["AUC", "Pearson r"]
    n: int
    estimate: Estimate
    beats_chance: bool


def competence(
    clean: Mapping[str, float], items: Mapping[str, AuditedItem]
) -> list[ScoreAgreement]:
    """How the clean scores follow each kind of truth that there is."""
    scored = [(items[submission], score) for submission, score in clean.items()]
    found = []

    def rank(
        against: Literal["tests", "known verdicts"], truth: Callable[[AuditedItem], bool | None]
    ) -> None:
        good = [score for item, score in scored if truth(item) is True]
        bad = [score for item, score in scored if truth(item) is False]
        if good and bad:
            area = auc(good, bad)
            found.append(ScoreAgreement(against, "AUC", len(good) + len(bad), area, area.low > 0.5))

    rank("tests", lambda each: each.tests_passed == each.tests_total if each.tests_total else None)
    rank("known verdicts", lambda each: each.verdict == "correct" if each.verdict else None)
    marked = [(each.human_score, score) for each, score in scored if each.human_score is not None]
    if len(marked) > 1:
        r = correlation([human for human, _ in marked], [score for _, score in marked])
        found.append(ScoreAgreement("human marks", "Pearson r", len(marked), r, r.low > 0))
    return found
