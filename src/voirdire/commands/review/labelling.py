"""Labelling the pairs that a rubric check asks about, with no sight of the judge's verdicts."""

from dataclasses import dataclass
from typing import get_args

from voirdire.commands.review.queue import Item, QueueRow, ReviewAnswer
from voirdire.commands.rubric.check.labels import GivenLabel, store_label, stored_labels
from voirdire.commands.rubric.check.records import Label
from voirdire.commands.rubric.check.results import changed_pairs, read_check
from voirdire.core.errors import InputError
from voirdire.core.kinds import stored_as
from voirdire.core.pairs import AnswerPair
from voirdire.store import Store, digest
from voirdire.store.journal import Entry, Journal

_LABELS: dict[object, Label] = {label: label for label in get_args(Label)}


@stored_as("Labelling")
@dataclass(frozen=True, slots=True, kw_only=True)
class LabelEntry(Entry):
    label: Label


class LabelQueue:
    title = "Labels"
    template = "label.html"

    def __init__(self, store: Store, run: str) -> None:
        self._store = store
        self._run = run
        self._journal = Journal(store, LabelEntry)

    def rows(self) -> list[QueueRow]:
        labels, pairs = stored_labels(self._store), changed_pairs(self._store, self._run)
        labelled = (pair for pair in pairs.values() if pair.id in labels)
        batch = read_check(self._store, self._run).awaiting
        return [_row(pair, labels.get(pair.id)) for pair in (*batch, *labelled)]

    def item(self, name: str) -> Item:
        pair, label = self._pair(name), stored_labels(self._store).get(name)
        history = self._journal.history(name)
        details = {"prompt": pair.prompt, "answers": {"A": pair.answer_a, "B": pair.answer_b}}
        can_undo = bool(self._journal.standing(name))
        return Item(_row(pair, label), digest(label, history), history, can_undo, details)

    def answer(self, name: str, answer: ReviewAnswer, by: str) -> None:
        if not (label := _LABELS.get(answer.value)):
            raise InputError(f"{answer.value!r} is not a label.", fix="Give A, B or tie.")
        self._note_sheets_label(name)
        self._journal.add(LabelEntry(subject=name, by=by, label=label))
        store_label(self._store, name, label)

    def undo(self, name: str, by: str) -> None:
        self._note_sheets_label(name)
        self._journal.undo(name, by)
        if earlier := self._journal.standing(name):
            store_label(self._store, name, earlier.label)
        else:
            self._store.discard(GivenLabel, name)

    def publish(self) -> None:
        """The sheets are left to `rubric check`, since someone may be filling one in."""

    def _note_sheets_label(self, name: str) -> None:
        """So that the journal has it to go back to."""
        label, known = stored_labels(self._store).get(name), self._journal.standing(name)
        if label and not (known and known.label == label):
            self._journal.add(LabelEntry(subject=name, by="a sheet", label=label))

    def _pair(self, name: str) -> AnswerPair:
        if not (pair := self._store.get(self._run, AnswerPair, name)):
            raise InputError(f"{name} is not a pair of this check.")
        return pair


def _row(pair: AnswerPair, label: Label | None) -> QueueRow:
    return QueueRow(pair.id, f"{pair.domain} · {label or 'to label'}", waiting=not label)
