"""People's labels, kept by the content of a pair so that they serve later checks."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from voirdire.commands.rubric.check.records import Label
from voirdire.core.kinds import stored_as
from voirdire.core.pairs import OTHER_SIDE, AnswerPair
from voirdire.files.sheets import headed, read_sheet
from voirdire.files.writing import FOR_EXCEL, write_csv
from voirdire.store import Store, digest

SHEET = "to-label.csv"
GIVEN = "labels.csv"

_EVERY_RUN = "labels"
_KEY = re.compile(r"pair-[0-9a-f]{32}")
_SPELLINGS: dict[str, Label] = {"a": "A", "b": "B", "tie": "tie"}
_LONGEST_CELL = 32_000  # a spreadsheet takes little more


@stored_as("GivenLabel")
@dataclass(frozen=True, slots=True)
class GivenLabel:
    key: str
    label: Label


def as_shown(pair: AnswerPair) -> AnswerPair:
    """With an id and an order of sides that come from its content alone.

    Many data sets put the better answer first, which this hides from the labeller."""
    first, second = digest(pair.prompt, pair.answer_a), digest(pair.prompt, pair.answer_b)
    key = f"pair-{digest(sorted((first, second)))}"
    if first <= second:
        return replace(pair, id=key)
    return AnswerPair(
        key, pair.domain, pair.prompt, pair.answer_b, pair.answer_a, OTHER_SIDE.get(pair.label)
    )


def store_label(store: Store, key: str, label: Label) -> None:
    """`key` and the sides are those of a pair in `CheckResult.awaiting`."""
    store.put(_EVERY_RUN, [((key,), GivenLabel(key, label))])


def stored_labels(store: Store) -> dict[str, Label]:
    return {each.key: each.label for each in store.all(_EVERY_RUN, GivenLabel)}


def read_labels(path: Path) -> dict[str, Label]:
    """Rows with no label yet are passed over."""
    sheet = read_sheet(path, headed("id", "label"), "the columns id and label")
    keys, answers = sheet.column("id"), sheet.column("label")
    labels: dict[str, Label] = {}
    for row in sheet.rows:
        if not row[answers]:
            continue
        if not _KEY.fullmatch(row[keys]):
            raise sheet.error(row, f"{row[keys]!r} is not an id from {SHEET}")
        if (label := _SPELLINGS.get(row[answers].lower())) is None:
            raise sheet.error(row, f"{row[answers]!r} is not a label", fix="Write A, B or tie.")
        if labels.setdefault(row[keys], label) != label:
            raise sheet.error(row, "an earlier row gives this pair another label")
    return labels


def take_labels(store: Store, given: Mapping[str, Label]) -> None:
    """Those in the folder's sheet, and then those `given`."""
    sheet = store.folder / SHEET
    found = read_labels(sheet) if sheet.exists() else {}
    for key, label in {**found, **given}.items():
        store_label(store, key, label)


def write_sheets(folder: Path, awaiting: Iterable[AnswerPair], given: Mapping[str, Label]) -> None:
    """The labels given so far are written first, since the new batch replaces a filled sheet."""
    if given:
        write_csv(folder / GIVEN, ("id", "label"), given.items())
    rows = [
        (pair.id, pair.domain, *map(_fitted, (pair.prompt, pair.answer_a, pair.answer_b)), "")
        for pair in awaiting
    ]
    if rows or (folder / SHEET).exists():
        header = ("id", "domain", "prompt", "answer_a", "answer_b", "label")
        write_csv(folder / SHEET, header, rows, FOR_EXCEL)


def _fitted(text: str) -> str:
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]} [cut short]"
