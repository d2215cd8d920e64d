"""The teacher's own sheet, filled in."""

import html
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from anyascii import anyascii

from voirdire.core.errors import InputError
from voirdire.exporting.gradebooks import Entry, Gradebook
from voirdire.exporting.marks import final_feedback, final_mark
from voirdire.files.sheets import Row, is_number
from voirdire.grading.records import Graded

_NO_MARK = ("", "-")


@dataclass(slots=True, kw_only=True)
class Filled:
    path: Path
    platform: str
    column: str
    out_of: float
    entered: int = 0
    replaced: list[str] = field(default_factory=list)
    """Those who had another mark."""
    left_alone: list[str] = field(default_factory=list)
    """Those with a final grade that was not entered, and why."""
    only_in_sheet: list[str] = field(default_factory=list)
    only_in_run: list[str] = field(default_factory=list)


def fill(book: Gradebook, grades: Sequence[Graded], path: Path, out_of: float | None) -> Filled:
    sheet, column = book.sheet, book.mark_column
    scale = _scale(book, out_of)
    filled = Filled(path=path, platform=book.platform, column=sheet.header[column], out_of=scale)
    matches = _matches(book, grades)
    changes: dict[Row, dict[int, str | float]] = {}
    for entry, theirs in matches.items():
        old = entry.row[column]
        if not theirs:
            filled.only_in_sheet.append(entry.label)
        elif len(theirs) > 1:
            filled.left_alone.append(f"{entry.label} has {len(theirs)} submissions")
        elif (mark := final_mark(theirs[0], scale)) is None:
            continue
        elif old not in _NO_MARK and not is_number(old):
            filled.left_alone.append(f"{entry.label} is marked {old}")
        else:
            changes[entry.row] = {column: mark}
            if book.feedback_column is not None:
                changes[entry.row][book.feedback_column] = _as_html(final_feedback(theirs[0]))
            if old not in _NO_MARK and sheet.number(entry.row, column, most=scale) != mark:
                filled.replaced.append(f"{entry.label}, {old} to {mark:g}")
    matched = {each.id for theirs in matches.values() for each in theirs}
    filled.only_in_run = [each.id for each in grades if each.id not in matched]
    filled.entered = len(changes)
    sheet.write(path, changes)
    return filled


def _scale(book: Gradebook, out_of: float | None) -> float:
    path = book.sheet.path
    if book.out_of and out_of and book.out_of != out_of:
        raise InputError(f"{path} is out of {book.out_of:g}, but --out-of says {out_of:g}.")
    if not (scale := book.out_of or out_of):
        raise InputError(f"{path} does not give the points possible.", fix="Add --out-of N.")
    return scale


def _matches(book: Gradebook, grades: Sequence[Graded]) -> dict[Entry, list[Graded]]:
    by_id = defaultdict(list)
    for each in grades:
        if each.student and each.student.platform == book.platform:
            by_id[each.student.platform_id].append((each, _words(each.student.name)))
    # Moodle numbers groups and participants apart, so a group can bear a stranger's id.
    trusts_ids = book.platform != "moodle"
    matches = {
        entry: [
            each
            for each, name in by_id[entry.platform_id]
            if trusts_ids or not name or name & _words(" ".join(entry.row.cells[:2]))
        ]
        for entry in book.entries
    }
    if not any(matches.values()):
        raise InputError(
            f"Nobody in {book.sheet.path} has the {book.platform.title()} id of anyone graded.",
            fix="Use the sheet of the same assignment, and keep the download's own file names.",
        )
    return matches


def _words(name: str) -> set[str]:
    return set(re.findall(r"[a-z]+", anyascii(name).lower()))


def _as_html(feedback: str) -> str:
    """In ASCII, so that it fits a sheet in any encoding."""
    markup = html.escape(feedback).replace("\n", "<br>")
    return f"<p>{markup}</p>".encode("ascii", "xmlcharrefreplace").decode()
