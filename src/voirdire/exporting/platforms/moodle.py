"""Moodle's grading worksheet, and which of its rows the import would skip.

Headings are translated, but the order of the columns is always the same.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from voirdire.core.assignment import Student
from voirdire.core.errors import InputError
from voirdire.exporting.gradebook import Entry, Gradebook, name_words
from voirdire.exporting.platforms import moodle_words
from voirdire.files.sheets import Row, Sheet, folded, is_number

_IDENTIFIER = re.compile(r"\D+?(\d+)")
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

    changeable_column: int
    graded_column: int

    def whose(self, students: Iterable[Student]) -> dict[Entry, list[Student]]:
        """Groups are numbered apart from participants, so a group can bear a stranger's id."""
        everyone = list(students)
        as_people = {
            entry: [each for each in theirs if _shares_a_word(each.name, entry.row)]
            for entry, theirs in super().whose(everyone).items()
        }
        groups = defaultdict(list)
        for each in everyone:
            groups[_group(each.name)].append(each)
        groups.pop("", None)
        # The group stands before the grade, with perhaps the marker between them.
        as_groups = (
            {entry: groups[_group(entry.row[column])] for entry in self.entries}
            for column in (self.mark_column - 1, self.mark_column - 2)
            if column > 1
        )
        return max([*as_groups, as_people], key=lambda found: len(set().union(*found.values())))

    def obstacle(self, entry: Entry) -> str:
        is_locked = moodle_words.answer(entry.row[self.changeable_column]) is False
        return "is locked" if is_locked else super().obstacle(entry)

    def doubt(self, entry: Entry, new_mark: float | None) -> str:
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
    submitted, graded = (i for i, heading in enumerate(headings) if _BRACKETED.fullmatch(heading))
    maximum = _maximum_column(sheet, submitted)
    before_grade = range(1, maximum - 1)
    statuses = [at for at in before_grade if headings[at] in moodle_words.STATUS]
    return _Moodle(
        sheet=sheet,
        entries=[_entry(sheet, row, statuses or before_grade) for row in sheet.rows],
        mark_column=maximum - 1,
        feedback_column=graded + 1 if sheet.header[graded + 1] else None,
        out_of=sheet.number(sheet.rows[0], maximum),
        changeable_column=submitted - 1,
        graded_column=graded,
    )


def _maximum_column(sheet: Sheet, submitted: int) -> int:
    # "Grade can be changed" stands before the date, and perhaps the workflow state before that.
    for maximum in (submitted - 2, submitted - 3):
        values = {row[maximum] for row in sheet.rows}
        if maximum > 1 and len(values) == 1 and is_number(*values):
            return maximum
    raise sheet.error(
        sheet.header,
        "no column gives every student the same Maximum Grade",
        fix="Set the assignment's grade type to Point, and download the worksheet again.",
    )


def _entry(sheet: Sheet, row: Row, status_columns: Sequence[int]) -> Entry:
    if not (identifier := _IDENTIFIER.fullmatch(row[0])):
        raise sheet.error(row, f"{row[0]!r} is not an identifier such as 'Participant 123'")
    statuses = [moodle_words.status(row[column]) for column in status_columns]
    return Entry(
        row,
        identifier[1],
        f"{row[1]} ({row[0]})",
        late=any(each.late for each in statuses),
        unsubmitted=next((each.state for each in statuses if not each.submitted), ""),
    )


def _shares_a_word(name: str, row: Row) -> bool:
    words = set(filter(str.isalpha, name_words(name)))
    return not words or not words.isdisjoint(name_words(" ".join(row.cells[:2])))


def _group(name: str) -> str:
    return folded(_NOT_IN_FILE_NAMES.sub("", name))
