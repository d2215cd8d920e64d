"""Canvas's gradebook export."""

import re

from voirdire.exporting.gradebook import Entry, Gradebook, choose_column
from voirdire.files.sheets import Sheet, folded, headed

_ASSIGNMENT = re.compile(r"(?P<title>.*?) ?\((?P<id>\d+)\)")

is_header = headed("ID", "Section")


class _Canvas(Gradebook):
    platform = "canvas"


def read(sheet: Sheet, wanted: str | None) -> Gradebook:
    headings = list(map(folded, sheet.header.cells))
    names: dict[int, tuple[str, ...]] = {}
    for index in range(sheet.column("Section") + 1, len(headings)):
        if match := _ASSIGNMENT.fullmatch(headings[index]):
            names[index] = match.groups()
        elif wanted and folded(wanted) == headings[index]:
            names[index] = ()
    ids, marks = sheet.column("ID"), choose_column(sheet, names, wanted)
    points = (row for row in sheet.rows if folded(row[0]) == "points possible")
    return _Canvas(
        sheet=sheet,
        entries=[Entry(row, row[ids], f"{row[0]} ({row[ids]})") for row in sheet.rows if row[ids]],
        mark_column=marks,
        out_of=next((sheet.number(row, marks) for row in points), None),
    )
