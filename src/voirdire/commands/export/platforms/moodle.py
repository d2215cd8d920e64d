"""Moodle's grading worksheet, and which of its rows the import would skip.

English headings say which column is which. In other languages, Moodle's order of columns does.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from voirdire.commands.export.gradebook import Gradebook, GradebookRow, name_words
from voirdire.commands.export.platforms import moodle_words
from voirdire.core.assignment import Student
from voirdire.core.errors import InputError
from voirdire.files.sheets import Row, Sheet, folded, is_number

_IDENTIFIER = re.compile(r"\D+\d+")
_BRACKETED = re.compile(r".*\(\D+\)")
_NOT_IN_FILE_NAMES = re.compile(r"""[&<>"`|':\\/]""")

_STALE = "has a date that Moodle cannot read"
_ZERO = "has a mark of 0"
_MAYBE_LOCKED = "may be locked"
_ADVICE = {
    _STALE: "Moodle reads only English dates, and skips other rows that were graded before. On "
    'importing, tick "Allow updating records that have been modified more recently".',
    _ZERO: "Some versions of Moodle do not import a 0. Look at those marks afterwards, and type "
    "in any that is missing.",
    _MAYBE_LOCKED: 'The words under "Grade can be changed" are in a language that is not known '
    "here. Moodle skips a row that says no.",
}


def is_header(headings: Sequence[str]) -> bool:
    """In any language, it has "Last modified (submission)" and "Last modified (grade)"."""
    return len(headings) > 5 and sum(bool(_BRACKETED.fullmatch(each)) for each in headings) == 2


@dataclass(frozen=True, kw_only=True)
class _Moodle(Gradebook):
    platform = "moodle"
    if_unmatched = (
        "Use the worksheet of the same assignment, and keep the download's own file names. "
        "Groups are matched by the worksheet's Group column."
    )

    group_columns: Sequence[int]
    changeable_column: int
    graded_column: int

    def whose(self, students: Iterable[Student]) -> dict[GradebookRow, list[Student]]:
        """Groups are numbered apart from participants, so a group can bear a stranger's id."""
        everyone = list(students)
        as_people = {
            entry: [each for each in theirs if _shares_a_word(each.name, entry.label)]
            for entry, theirs in super().whose(everyone).items()
        }
        groups = defaultdict(list)
        for each in everyone:
            groups[_group(each.name)].append(each)
        groups.pop("", None)
        as_groups = (
            {entry: groups[_group(entry.row[column])] for entry in self.entries}
            for column in self.group_columns
        )
        return max([*as_groups, as_people], key=lambda found: len(set().union(*found.values())))

    def obstacle(self, entry: GradebookRow) -> str:
        is_locked = moodle_words.answer(entry.row[self.changeable_column]) is False
        return "is locked" if is_locked else super().obstacle(entry)

    def doubt(self, entry: GradebookRow, new_mark: float | None) -> str:
        if moodle_words.answer(entry.row[self.changeable_column]) is None:
            return _MAYBE_LOCKED
        doubts = [_ZERO] * (new_mark == 0)
        doubts += [_STALE] * (not moodle_words.is_english_date(entry.row[self.graded_column]))
        return " and ".join(doubts)

    def advice(self, doubts: Iterable[str]) -> list[str]:
        found = " ".join(doubts)
        return [advice for doubt, advice in _ADVICE.items() if doubt in found]


def read(sheet: Sheet, wanted: str | None) -> Gradebook:
    if wanted:
        raise InputError(f"{sheet.path} is a Moodle worksheet, which needs no --column.")
    headings = list(map(folded, sheet.header.cells))

    def column(english: str, usual: int) -> int:
        return headings.index(english) if english in headings else usual

    submitted, graded = (i for i, heading in enumerate(headings) if _BRACKETED.fullmatch(heading))
    identifier, name = column("identifier", 0), column("full name", 1)
    for row in (rows := sheet.rows):
        if not _IDENTIFIER.fullmatch(who := row[identifier]):
            raise sheet.error(row, f"{who!r} is not an identifier such as 'Participant 123'")
    # "Grade can be changed" stands before the date, and perhaps the workflow state before that.
    maximum = _maximum_column(sheet, [column("maximum grade", submitted - back) for back in (2, 3)])
    marks = column("grade", maximum - 1)
    statuses = [at for at, heading in enumerate(headings) if heading in moodle_words.STATUS]
    feedback = column("feedback comments", len(headings) if "grade" in headings else graded + 1)
    return _Moodle(
        sheet=sheet,
        entries=[_entry(row, identifier, name, statuses or range(1, marks)) for row in rows],
        mark_column=marks,
        feedback_column=feedback if sheet.header[feedback] else None,
        out_of=sheet.number(rows[0], maximum),
        # The group stands before the grade, with perhaps the marker between them.
        group_columns=[at for back in (1, 2) if (at := column("group", marks - back)) > 1],
        changeable_column=column("grade can be changed", submitted - 1),
        graded_column=column("last modified (grade)", graded),
    )


def _maximum_column(sheet: Sheet, possible: Sequence[int]) -> int:
    first = sheet.rows[0]
    for column in possible:
        if column > 0 and is_number(first[column]):
            for row in sheet.rows:
                if sheet.number(row, column) != sheet.number(first, column):
                    raise sheet.error(row, f"the Maximum Grade is not {first[column]}, as above")
            return column
    raise sheet.error(
        first,
        "no column gives a Maximum Grade in points",
        fix="Set the assignment's grade type to Point, and download the worksheet again.",
    )


def _entry(row: Row, identifier: int, name: int, status_columns: Sequence[int]) -> GradebookRow:
    statuses = [moodle_words.status(row[column]) for column in status_columns]
    return GradebookRow(
        row,
        re.sub(r"\D", "", row[identifier]),
        f"{row[name]} ({row[identifier]})",
        late=any(each.late for each in statuses),
        unsubmitted=next((each.state for each in statuses if not each.submitted), ""),
    )


def _shares_a_word(name: str, label: str) -> bool:
    words = set(filter(str.isalpha, name_words(name)))
    return not words or not words.isdisjoint(name_words(label))


def _group(name: str) -> str:
    return folded(_NOT_IN_FILE_NAMES.sub("", name))
