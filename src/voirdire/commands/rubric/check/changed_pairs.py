"""The pairs whose verdict an edit changed, as far as a labeller may see them."""

from collections.abc import Iterator
from dataclasses import dataclass

from voirdire.commands.rubric.check.labels import stored_labels
from voirdire.commands.rubric.check.records import Label, PairVerdicts, lean
from voirdire.commands.rubric.check.results import CheckResult, changed_pairs
from voirdire.core.pairs import AnswerPair
from voirdire.render.document import (
    Quote,
    Section,
    SideBySide,
    Text,
)
from voirdire.store import Store

_MOST_OF_A_DOMAIN = 25
_LONGEST_TITLE = 100
_LONGEST_TEXT = 2000
_SAID: dict[str | None, str] = {
    "tie": "a tie",
    "first": "whichever came first",
    "second": "whichever came second",
}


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


def changed_pairs_section(result: CheckResult) -> Iterator[Section]:
    with Store(result.folder) as store:
        pairs, labels = changed_pairs(store, result.run), stored_labels(store)
    # Not this batch alone: the later ones come from the same pairs.
    undecided = (each for each in result.domains if each.verdict == "undecided")
    blind = {key for each in undecided for key in each.unlabelled}
    domains = []
    for domain in result.domains:
        changed = [
            ChangedPair(
                pairs[each.key],
                None if each.key in blind else each,
                each.label or labels.get(each.key),
            )
            for each in domain.changes
        ]
        if shown := sorted(changed, key=lambda each: -each.loss)[:_MOST_OF_A_DOMAIN]:
            title = f"{domain.domain}: {len(shown)} of {len(changed):,}, losses first"
            domains.append(Section(title, list(map(_section, shown)), folded=True))
    if domains:
        yield Section("Changed pairs", domains)


def _section(changed: ChangedPair) -> Section:
    pair, verdicts, label = changed.pair, changed.verdicts, changed.label
    if verdicts:
        fate = "Worse" if changed.loss > 0 else "Better" if changed.loss < 0 else "Changed"
        old, new, given = (_SAID.get(each, each) for each in (verdicts.old, verdicts.new, label))
        labelled = f"The label is {given}." if label else "It has no label."
        note = Text(f"The old rubric chose {old} and the new one {new}. {labelled}")
    else:
        fate = "Awaits a label"
        note = Text(
            "The judge's verdicts are left out, so that they cannot sway the label.", "faint"
        )
    answers = [Quote(_cut(pair.answer_a), "Answer A"), Quote(_cut(pair.answer_b), "Answer B")]
    return Section(
        _cut(pair.prompt, _LONGEST_TITLE, "..."),
        [note, Quote(_cut(pair.prompt)), SideBySide(answers)],
        folded=True,
        label=f"{fate}:",
    )


def _cut(text: str, longest: int = _LONGEST_TEXT, sign: str = " [cut short]") -> str:
    return text if len(text) <= longest else text[:longest] + sign
