"""The pairs whose verdict an edit changed, as far as a labeller may see them."""

from dataclasses import dataclass

from voirdire.commands.rubric.check.labels import stored_labels
from voirdire.commands.rubric.check.records import Label, PairVerdicts, lean
from voirdire.commands.rubric.check.results import CheckResult, changed_pairs
from voirdire.core.pairs import AnswerPair
from voirdire.store import Store

_MOST_OF_A_DOMAIN = 25


@dataclass(frozen=True, slots=True)
class ChangedPair:
    pair: AnswerPair
    verdicts: PairVerdicts | None
    """None while a person may yet be asked for its label."""
    label: Label | None

    @property
    def loss(self) -> float:
        """Below zero for a gain."""
        if not (self.verdicts and self.label):
            return 0
        return (self.verdicts.move or 0) * (1 - 2 * lean(self.label))


def shown_pairs(store: Store, result: CheckResult) -> dict[str, list[ChangedPair]]:
    """By domain, losses first."""
    pairs, labels = changed_pairs(store, result.run), stored_labels(store)
    # Not this batch alone: the later ones come from the same pairs.
    undecided = (each for each in result.domains if each.verdict == "undecided")
    blind = {key for each in undecided for key in each.unlabelled}
    shown = {}
    for domain in result.domains:
        changed = (
            ChangedPair(
                pairs[each.key],
                None if each.key in blind else each,
                each.label or labels.get(each.key),
            )
            for each in domain.changes
        )
        shown[domain.domain] = sorted(changed, key=lambda each: -each.loss)[:_MOST_OF_A_DOMAIN]
    return shown
