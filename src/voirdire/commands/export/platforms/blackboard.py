"""Blackboard's download of the Grade Center or Gradebook."""

import re
from collections.abc import Sequence

from voirdire.commands.export.gradebook import Gradebook, GradebookRow, choose_column
from voirdire.files.sheets import Sheet, folded

# A calculated column says "up to", and one shown as a letter or percentage takes no points.
_COLUMN = re.compile(
    r"(?P<title>.*?) ?\[total pts: (?P<points>\d+(?:[.,]\d+)?)(?: score)?\](?: ?\|(?P<id>\d+))?"
)
_WAITING = re.compile(r"needs (?:grading|marking) ?(?:\((?P<old>.*)\))?")


def is_header(headings: Sequence[str]) -> bool:
    return "username" in headings and any("[total pts:" in each for each in headings)


class _Blackboard(Gradebook):
    platform = "blackboard"
    matched_by = "username"

    def old_mark(self, entry: GradebookRow) -> str:
        waiting = _WAITING.fullmatch(folded(cell := super().old_mark(entry)))
        return waiting["old"] or "" if waiting else cell


def read(sheet: Sheet, wanted: str | None) -> Gradebook:
    headings = enumerate(map(folded, sheet.header.cells))
    columns = {index: match for index, each in headings if (match := _COLUMN.fullmatch(each))}
    if not columns:
        raise sheet.error(
            sheet.header,
            "no column takes points",
            fix="Set the column's display to Score, and download the sheet again.",
        )
    names = {index: (match["title"], match["id"] or "") for index, match in columns.items()}
    users, marks = sheet.column("Username"), choose_column(sheet, names, wanted)
    return _Blackboard(
        sheet=sheet,
        entries=[
            GradebookRow(row, row[users], f"{' '.join(row.cells[:users])} ({row[users]})".strip())
            for row in sheet.rows
            if row[users]
        ],
        mark_column=marks,
        out_of=float(columns[marks]["points"].replace(",", ".")),
    )
