"""The teacher's own sheet, filled in."""

import html
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from voirdire.commands.export.gradebook import Gradebook, GradebookRow
from voirdire.commands.export.marks import final_feedback, final_mark
from voirdire.commands.grade.records import Graded
from voirdire.core.errors import InputError
from voirdire.files.sheets import Row

Matches = Mapping[GradebookRow, Sequence[Graded]]


@dataclass(slots=True, kw_only=True)
class Filled:
    path: Path
    platform: str
    column: str
    out_of: float
    entered: int = 0
    replaced: list[str] = field(default_factory=list)
    """Those who had another mark."""
    may_be_skipped: list[str] = field(default_factory=list)
    """Those whose mark is in the copy, but not counted as entered, and why."""
    left_alone: list[str] = field(default_factory=list)
    """Those with a final grade that was not entered, and why."""
    only_in_sheet: list[str] = field(default_factory=list)
    only_in_run: list[str] = field(default_factory=list)


def match(book: Gradebook, grades: Sequence[Graded]) -> Matches:
    by_student = defaultdict(list)
    for each in grades:
        if each.student and each.student.platform == book.platform:
            by_student[each.student].append(each)
    matches = {
        entry: [each for student in students for each in by_student[student]]
        for entry, students in book.whose(by_student).items()
    }
    if not any(matches.values()):
        what = f"{book.platform.title()} {book.matched_by}"
        others = {each.student.platform for each in grades if each.student} - {book.platform}
        raise InputError(
            f"Nobody in {book.sheet.path} has the {what} of anyone graded.",
            fix=f"The class was graded from a {min(others).title()} download."
            if others and not by_student
            else book.if_unmatched,
        )
    return matches


def as_the_sheet_says(grades: Sequence[Graded], matches: Matches) -> list[Graded]:
    """A download holds drafts too, and Moodle's does not say who was late."""
    late = {each.id for entry, theirs in matches.items() if entry.late for each in theirs}
    drafts = {each.id for entry, theirs in matches.items() if entry.unsubmitted for each in theirs}
    drafts -= {
        each.id for entry, theirs in matches.items() if not entry.unsubmitted for each in theirs
    }
    amended = []
    for each in grades:
        student = each.student and replace(each.student, late=each.student.late or each.id in late)
        status = "ungraded" if each.id in drafts else each.status
        amended.append(replace(each, student=student, status=status))
    return amended


def fill(
    book: Gradebook, matches: Matches, grades: Sequence[Graded], path: Path, out_of: float | None
) -> Filled:
    sheet, column = book.sheet, book.mark_column
    scale = _scale(book, out_of)
    filled = Filled(path=path, platform=book.platform, column=sheet.header[column], out_of=scale)
    rows = Counter(each.id for theirs in matches.values() for each in theirs)
    changes: dict[Row, dict[int, str | float]] = {}
    for entry, theirs in matches.items():
        if not theirs:
            filled.only_in_sheet.append(entry.label)
        elif len(theirs) > 1:
            filled.left_alone.append(f"{entry.label} has {len(theirs)} submissions")
        elif entry.unsubmitted:
            filled.left_alone.append(f"{entry.label} has the status {entry.unsubmitted}")
        elif (mark := final_mark(theirs[0], scale)) is None:
            continue
        elif book.matched_by == "name" and rows[theirs[0].id] > 1:
            filled.left_alone.append(f"{entry.label} has the name of another student")
        elif obstacle := book.obstacle(entry):
            filled.left_alone.append(f"{entry.label} {obstacle}")
        else:
            changes[entry.row] = {column: mark}
            if book.feedback_column is not None:
                changes[entry.row][book.feedback_column] = _as_html(final_feedback(theirs[0]))
            _count(filled, book, entry, mark)
    filled.only_in_run = [each.id for each in grades if each.id not in rows]
    sheet.write(path, changes)
    return filled


def _count(filled: Filled, book: Gradebook, entry: GradebookRow, mark: float) -> None:
    old = book.old_mark(entry)
    is_new = book.sheet.number(replace(entry.row, cells=(old,)), 0, most=filled.out_of) != mark
    who = f"{entry.label}, {old} to {mark:g}" if old and is_new else entry.label
    if doubt := book.doubt(entry, mark if is_new else None):
        filled.may_be_skipped.append(f"{who}{',' * (who != entry.label)} {doubt}")
        return
    filled.entered += 1
    if old and is_new:
        filled.replaced.append(who)


def _scale(book: Gradebook, out_of: float | None) -> float:
    path = book.sheet.path
    if book.out_of and out_of and book.out_of != out_of:
        raise InputError(f"{path} is out of {book.out_of:g}, but --out-of says {out_of:g}.")
    if not (scale := book.out_of or out_of):
        raise InputError(f"{path} does not give the points possible.", fix="Add --out-of N.")
    return scale


def _as_html(feedback: str) -> str:
    """In ASCII, so that it fits a sheet in any encoding."""
    markup = html.escape(feedback).replace("\n", "<br>")
    return f"<p>{markup}</p>".encode("ascii", "xmlcharrefreplace").decode()
