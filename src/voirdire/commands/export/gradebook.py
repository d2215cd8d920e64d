"""A platform's sheet, as far as filling it in goes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from anyascii import anyascii

from voirdire.core.assignment import Student
from voirdire.files.sheets import Row, Sheet, folded, is_number

_NO_MARK = ("", "-")


@dataclass(frozen=True, slots=True)
class GradebookRow:
    """One student's row."""

    row: Row
    platform_id: str
    label: str
    late: bool = False
    unsubmitted: str = ""
    """The platform's words, if it holds that the work was not handed in."""


@dataclass(frozen=True, kw_only=True)
class Gradebook:
    platform: ClassVar[str]
    matched_by: ClassVar[str] = "id"
    if_unmatched: ClassVar[str] = (
        "Use the sheet of the same assignment, and keep the download's own file names."
    )

    sheet: Sheet
    entries: list[GradebookRow]
    mark_column: int
    feedback_column: int | None = None
    out_of: float | None

    def whose(self, students: Iterable[Student]) -> dict[GradebookRow, list[Student]]:
        by_id = defaultdict(list)
        for student in students:
            by_id[student.platform_id.casefold()].append(student)
        return {entry: by_id[entry.platform_id.casefold()] for entry in self.entries}

    def old_mark(self, entry: GradebookRow) -> str:
        return "" if (cell := entry.row[self.mark_column]) in _NO_MARK else cell

    def obstacle(self, entry: GradebookRow) -> str:
        """Why the row must stay as it is."""
        old = self.old_mark(entry)
        return f"is marked {old}" if old and not is_number(old) else ""

    def doubt(self, entry: GradebookRow, new_mark: float | None) -> str:
        """Why the platform may skip the row. `new_mark` is None if the row has it already."""
        return ""

    def advice(self, doubts: Iterable[str]) -> list[str]:
        """What the teacher should know before importing."""
        return []


def choose_column(sheet: Sheet, names: Mapping[int, Sequence[str]], wanted: str | None) -> int:
    """`names` has each column that takes marks, and what it is called apart from its heading."""
    found = [
        index
        for index, others in names.items()
        if not wanted or folded(wanted) in map(folded, (sheet.header[index], *others))
    ]
    if len(found) == 1:
        return found[0]
    called = f" called {wanted!r}" if wanted else ""
    choices = ", ".join(repr(sheet.header[index]) for index in found or names)
    raise sheet.error(
        sheet.header,
        f"there are {len(found) or 'no'} assignments{called}",
        fix=f"Choose one with --column: {choices or 'give its heading'}.",
    )


def name_words(name: str) -> list[str]:
    """Whatever their order, case and accents."""
    return sorted(re.findall(r"[a-z0-9]+", anyascii(name).lower().replace("'", "")))
