"""Brightspace's grades export. It lacks the number in a download's names, so names must serve."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from voirdire.commands.export.gradebook import Gradebook, GradebookRow, choose_column, name_words
from voirdire.core.assignment import Student
from voirdire.files.sheets import Row, Sheet, folded

_COLUMN = re.compile(
    r"(?P<title>.*?) points grade(?: <numeric maxpoints:(?P<points>\d+(?:[.,]\d+)?).*>)?"
)
_IDS = ("orgdefinedid", "username")


def is_header(headings: Sequence[str]) -> bool:
    return "end-of-line indicator" in headings


@dataclass(frozen=True, kw_only=True)
class _Brightspace(Gradebook):
    platform = "brightspace"
    matched_by = "name"

    id_columns: Sequence[int]
    name_columns: Sequence[int]

    def whose(self, students: Iterable[Student]) -> dict[GradebookRow, list[Student]]:
        by_name = defaultdict(list)
        for student in students:
            by_name[*name_words(student.name)].append(student)
        return {
            entry: [each for name in self._names(entry.row) for each in by_name[name]]
            for entry in self.entries
        }

    def advice(self, doubts: Iterable[str]) -> list[str]:
        return ["Brightspace's students were matched by their whole names: it gives no shared id."]

    def _names(self, row: Row) -> set[tuple[str, ...]]:
        """Some sites put a username or a number beside the name."""
        name = " ".join(row[column] for column in self.name_columns)
        extras = ("", *(row[column] for column in self.id_columns))
        return {tuple(name_words(f"{name} {extra}")) for extra in extras} - {()}


def read(sheet: Sheet, wanted: str | None) -> Gradebook:
    headings = list(map(folded, sheet.header.cells))
    if not {"first name", "last name"} <= set(headings):
        raise sheet.error(
            sheet.header,
            "there are no First Name and Last Name columns, so nobody can be matched",
            fix="Tick both under User Details, and export the grades again.",
        )
    columns = {at: match for at, each in enumerate(headings) if (match := _COLUMN.fullmatch(each))}
    marks = choose_column(sheet, {at: [match["title"]] for at, match in columns.items()}, wanted)
    first, last, points = sheet.column("First Name"), sheet.column("Last Name"), columns[marks][2]
    return _Brightspace(
        sheet=sheet,
        entries=[
            GradebookRow(row, row[0], f"{row[first]} {row[last]} ({row[0]})") for row in sheet.rows
        ],
        mark_column=marks,
        out_of=float(points.replace(",", ".")) if points else None,
        id_columns=[at for at, each in enumerate(headings) if each in _IDS],
        name_columns=(first, last),
    )
