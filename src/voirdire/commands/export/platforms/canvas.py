"""Canvas's gradebook export."""

import re

from voirdire.commands.export.gradebook import Gradebook, GradebookRow, choose_column
from voirdire.files.sheets import Sheet, folded, headed

_ASSIGNMENT = re.compile(r"(?P<title>.*?) ?\((?P<id>\d+)\)")

is_header = headed("ID", "Section")


class _Canvas(Gradebook):
    platform = "canvas"


def read(sheet: Sheet, wanted: str | None) -> Gradebook:
    headings = list(map(folded, sheet.header.cells))
    names: dict[int, tuple[str, ...]] = {}
    for index, heading in enumerate(headings):
        if match := _ASSIGNMENT.fullmatch(heading):
            names[index] = match.groups()
        elif wanted and folded(wanted) == heading and index > sheet.column("Section"):
            names[index] = ()
    ids, marks = sheet.column("ID"), choose_column(sheet, names, wanted)
    who = headings.index("student") if "student" in headings else 0
    points = (row for row in sheet.rows if folded(row[who]) == "points possible")
    return _Canvas(
        sheet=sheet,
        entries=[
            GradebookRow(row, row[ids], f"{row[who]} ({row[ids]})")
            for row in sheet.rows
            if row[ids]
        ],
        mark_column=marks,
        out_of=next((sheet.number(row, marks) for row in points), None),
    )
