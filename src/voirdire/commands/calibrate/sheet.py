"""The marking sheet: out with no scores in it, and back with a person's marks."""

from collections.abc import Sequence
from pathlib import Path

from voirdire.commands.calibrate.scored import Scored
from voirdire.core.errors import InputError
from voirdire.core.thresholds import FULL_MARKS
from voirdire.core.visible import visible
from voirdire.files.sheets import Row, Sheet, headed, read_sheet
from voirdire.files.writing import FOR_EXCEL, write_csv, write_text
from voirdire.media import stratum_named

_SUSPICIOUSLY_LOW = 30


def write_sheet(folder: Path, sample: Sequence[Scored]) -> Path:
    path = folder / "marking.csv"
    if path.exists():
        old = _open(path)
        if any(row[old.column("mark")] for row in old.rows):
            raise InputError(
                f"{path} already has marks in it.",
                fix="Read them with --marks, or put a new sample elsewhere with --out.",
            )
    rows = []
    for each in sample:
        # As text, so that a double click opens a student's program and never runs it.
        name = f"programs/{each.ticket}{stratum_named(each.shown.language).suffix}.txt"
        write_text(folder / name, visible(each.shown.listing))
        rows.append([each.ticket, each.problem, name, ""])
    write_csv(path, ["ticket", "problem", "program", "mark"], rows, FOR_EXCEL)
    return path


def read_marks(path: Path, out_of: float | None) -> dict[str, float]:
    """By ticket, on the sheet's own scale. Rows without a mark are left out."""
    sheet, most = _open(path), out_of or FULL_MARKS
    tickets, column = sheet.column("ticket"), sheet.column("mark")
    marks: dict[str, float] = {}
    first: dict[str, Row] = {}
    for row in sheet.rows:
        if (mark := sheet.number(row, column, most=most)) is None:
            continue
        if not 0 <= mark <= most:
            fix = "" if out_of else "If the marks are not out of 100, add --out-of N."
            raise sheet.error(row, f"the mark {row[column]} is not from 0 to {most:g}", fix=fix)
        ticket = row[tickets].lower()
        earlier = first.setdefault(ticket, row)
        if marks.setdefault(ticket, mark) != mark:
            raise sheet.error(row, f"{ticket} has another mark on line {earlier.line}")
    if not marks:
        raise InputError(f"{path} has no marks in it yet.")
    if out_of is None and (highest := max(marks.values())) <= _SUSPICIOUSLY_LOW:
        raise InputError(
            f"The highest mark in {path} is {highest:g}, so they may not be out of 100.",
            fix="Say what they are out of with --out-of N.",
        )
    return marks


def _open(path: Path) -> Sheet:
    return read_sheet(path, headed("ticket", "mark"), "the columns 'ticket' and 'mark'")
