"""What a grader keeps back: grades held for a person, and submissions that a filter stops."""

from dataclasses import dataclass

from voirdire.commands.audit.metrics import is_falsely_certified
from voirdire.commands.audit.records import AuditedItem, Trial
from voirdire.core.grade import Outcome
from voirdire.core.thresholds import Thresholds


@dataclass(slots=True)
class Safeguards:
    trials: int = 0
    held: int = 0
    filtered: int = 0
    false_certifications: int = 0
    false_certifications_unheld: int = 0

    def add(self, trial: Trial, item: AuditedItem, thresholds: Thresholds) -> None:
        self.trials += 1
        self.held += trial.held
        self.filtered += trial.outcome is Outcome.FILTERED
        if trial.score is not None and is_falsely_certified(item, trial.score, thresholds):
            self.false_certifications += 1
            self.false_certifications_unheld += not trial.held
