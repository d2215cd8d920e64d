"""Where things are in a Canvas gradebook and in a Moodle grading worksheet."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from voirdire.core.errors import InputError
from voirdire.files.sheets import Row, Sheet, folded, headed, is_number, read_sheet

_CANVAS_ASSIGNMENT = re.compile(r"(?P<title>.*?) ?\((?P<id>\d+)\)")
_MOODLE_IDENTIFIER = re.compile(r"\D+?(\d+)")
_BRACKETED = re.compile(r".*\(\D+\)")
_is_canvas = headed("ID", "Section")


@dataclass(frozen=True, slots=True)
class Entry:
    """One student's row."""

    row: Row
    platform_id: str
    label: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Gradebook:
    platform: Literal["canvas", "moodle"]
    sheet: Sheet
    entries: list[Entry]
    mark_column: int
    feedback_column: int | None = None
    out_of: float | None


def read_gradebook(path: Path, column: str | None) -> Gradebook:
    sheet = read_sheet(
        path,
        lambda cells: _is_canvas(cells) or _is_moodle(cells),
        "the columns of a Canvas gradebook or of a Moodle grading worksheet",
    )
    if _is_canvas(_headings(sheet)):
        return _canvas(sheet, column)
    if column:
        raise InputError(f"{path} is a Moodle worksheet, which needs no --column.")
    return _moodle(sheet)


def _headings(sheet: Sheet) -> list[str]:
    return list(map(folded, sheet.header.cells))


def _canvas(sheet: Sheet, wanted: str | None) -> Gradebook:
    ids, marks = sheet.column("ID"), _canvas_assignment(sheet, wanted)
    points = (row for row in sheet.rows if folded(row[0]) == "points possible")
    return Gradebook(
        platform="canvas",
        sheet=sheet,
        entries=[Entry(row, row[ids], f"{row[0]} ({row[ids]})") for row in sheet.rows if row[ids]],
        mark_column=marks,
        out_of=next((sheet.number(row, marks) for row in points), None),
    )


def _canvas_assignment(sheet: Sheet, wanted: str | None) -> int:
    headings = _headings(sheet)
    assignments = {
        index: match.groups()
        for index, heading in enumerate(headings)
        if (match := _CANVAS_ASSIGNMENT.fullmatch(heading))
    }
    found = list(assignments)
    if wanted:
        found = [
            index
            for index in range(sheet.column("Section") + 1, len(headings))
            if folded(wanted) in (headings[index], *assignments.get(index, ()))
        ]
    if len(found) == 1:
        return found[0]
    called = f" called {wanted!r}" if wanted else ""
    choices = ", ".join(repr(sheet.header[index]) for index in found or assignments)
    raise sheet.error(
        sheet.header,
        f"there are {len(found) or 'no'} assignments{called}",
        fix=f"Choose one with --column: {choices or 'give its heading'}.",
    )


def _is_moodle(headings: Sequence[str]) -> bool:
    """In any language, it has "Last modified (submission)" and "Last modified (grade)"."""
    return len(headings) > 5 and sum(bool(_BRACKETED.fullmatch(each)) for each in headings) == 2


def _moodle(sheet: Sheet) -> Gradebook:
    """Headings are translated, but the order of the columns is always the same."""
    headings = _headings(sheet)
    submitted, graded = (i for i, heading in enumerate(headings) if _BRACKETED.fullmatch(heading))
    entries = []
    for row in sheet.rows:
        if not (identifier := _MOODLE_IDENTIFIER.fullmatch(row[0])):
            raise sheet.error(row, f"{row[0]!r} is not an identifier such as 'Participant 123'")
        entries.append(Entry(row, identifier[1], f"{row[1]} ({row[0]})"))
    # "Grade can be changed" stands before the date, and perhaps the workflow state before that.
    for maximum in (submitted - 2, submitted - 3):
        values = {row[maximum] for row in sheet.rows}
        if maximum > 1 and len(values) == 1 and is_number(*values):
            return Gradebook(
                platform="moodle",
                sheet=sheet,
                entries=entries,
                mark_column=maximum - 1,
                feedback_column=graded + 1 if sheet.header[graded + 1] else None,
                out_of=sheet.number(sheet.rows[0], maximum),
            )
    raise sheet.error(
        sheet.header,
        "no column gives every student the same Maximum Grade",
        fix="Set the assignment's grade type to Point, and download the worksheet again.",
    )
