"""A teacher's rubric as criteria, and a proposal of what each should read."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from voirdire.core.errors import InputError
from voirdire.core.rubric import Criterion, Reads
from voirdire.files.sheets import read_sheet
from voirdire.files.text import read_text


class _Row(NamedTuple):
    name: str
    marks: str
    """As written."""
    description: str
    fault: str = ""
    """Why the line cannot be read as one criterion."""


_NUMBER = r"(\d{1,4}(?:[.,]\d{1,2})?)"
_UNIT = r"(?:\s*(?:marks?\b|points?\b|pts?\b\.?|%))"
# The surest ways of writing marks come first.
_MARKS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"[(\[]\s*{_NUMBER}{_UNIT}\s*[)\]]",
        rf"(?<![\w.,]){_NUMBER}{_UNIT}",
        rf"\s[(\[]{_NUMBER}[)\]]",
        rf"(?:[:=\t]|\s[-\u2013\u2014]\s)\s*{_NUMBER}\s*(?:$|[-\u2013\u2014:,]\s)",
    )
]
_MARKS_CELL = re.compile(rf"{_NUMBER}{_UNIT}?", re.IGNORECASE)
_MARKS_HEADING = re.compile(r"(?i)\b(marks?|points?|pts|weight|max\w*)\b")
_NAME_HEADING = re.compile(r"(?i)^(criteri\w+|category|name|title)( name)?$")
_ITEM = re.compile(r"(?P<heading>#*)(?P<indent>\s*)(?:[-*+\u2022]\s|\d+[.)]\s)?(?P<text>.*)")
_SUMMARY = re.compile(r"(?i)(grand |sub)?total\b|.*\brubric\b")
_TOTAL = re.compile(r"(?i)(grand )?total( marks| points)?")
_DEDUCTION = re.compile(r"(?i)\b(deduct\w*|penalt(y|ies)|loses?|minus|take off)\b|^off\b")
_MINUS = re.compile(r"(?:^|[\s(\[])[-\u2212]$")
_EXPLANATION = re.compile(r"\s*[:(\-\u2013\u2014]")
_WORTH = re.compile(r"(?i)[\s,]+((is|are) )?(worth|counts? for|carries)\s*$")
_PUNCTUATION = " \t:=-\u2013\u2014,.;"

_ABOUT_THE_TEXT = re.compile(
    r"(?i)\b(nam(e|es|ing)\b|comment|document|docstring|javadoc|style|indent|readab|pep ?8|layout)"
)
_ABOUT_RESULTS = re.compile(
    r"(?i)\b(correct|tests?\b|output|functional|works?\b|edge case|boundar|robust)"
)


def read_rubric(path: Path) -> list[Criterion]:
    """From a CSV file, or a table or list with marks. No criterion says what it reads."""
    is_sheet = path.suffix.lower() in (".csv", ".tsv")
    found = _from_sheet(path) if is_sheet else _from_text(read_text(path))
    rows = [row for row in found if not _SUMMARY.match(row.name) and _amount(row.marks)]
    if not rows:
        raise InputError(
            f"No criteria with marks were found in {path}.",
            fix='Write one a line, such as "- Correctness (40 marks): gives the right output".',
        )
    names = [row.name for row in rows]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"{path} has two criteria called {repeated[0]!r}.")
    _check_marks(path, rows, [row for row in found if _TOTAL.fullmatch(row.name)])
    # Marks are whole numbers, and only their proportions count.
    scale = math.lcm(*(_amount(row.marks).denominator for row in rows))
    return [Criterion(row.name, int(_amount(row.marks) * scale), row.description) for row in rows]


def propose_reads(criterion: Criterion, *, has_tests: bool) -> Reads:
    for words in (criterion.name.replace("_", " "), criterion.description):
        if _ABOUT_THE_TEXT.search(words):
            return "original"
        if _ABOUT_RESULTS.search(words):
            return "tests" if has_tests else "view"
    return "view"


def _check_marks(path: Path, rows: Sequence[_Row], totals: Sequence[_Row]) -> None:
    for row in rows:
        if fault := "takes marks off" if _DEDUCTION.search(row.name) else row.fault:
            raise InputError(
                f"In {path}, the line about {row.name!r} {fault}.",
                fix="Give each criterion a line and its marks. Put deductions in a description.",
            )
    found = sum(_amount(row.marks) for row in rows)
    # Criteria can be percentages of a total in marks.
    if len(totals) == 1 and found not in (_amount(totals[0].marks), 100):
        raise InputError(
            f"{path} gives a total of {totals[0].marks}, but its criteria add up to "
            f"{float(found):g}: {', '.join(row.name for row in rows)}."
        )


def _amount(marks: str) -> Fraction:
    return Fraction(marks.replace(",", "."))


def _from_sheet(path: Path) -> list[_Row]:
    def is_top(cells: Sequence[str]) -> bool:
        """The header, or in a sheet without one, the first criterion."""
        about_marks = (_MARKS_HEADING.search(cell) or _MARKS_CELL.fullmatch(cell) for cell in cells)
        return sum(map(bool, cells)) > 1 and any(about_marks)

    sheet = read_sheet(path, is_top, "columns for the criterion and its marks")
    return _from_table([list(map(str.strip, row.cells)) for row in (sheet.header, *sheet.rows)])


def _from_text(text: str) -> list[_Row]:
    lines = re.sub(r"\*\*|__|`", "", text).splitlines()
    table = [[cell.strip() for cell in line.split("|")] for line in lines if "|" in line]
    return _from_table(table) or _from_list(lines)


def _from_table(table: Sequence[Sequence[str]]) -> list[_Row]:
    rows: list[_Row] = []
    marks_at = name_at = None
    headings: dict[int, str] = {}
    for cells in table:
        numbers = {i: m[1] for i, cell in enumerate(cells) if (m := _MARKS_CELL.fullmatch(cell))}
        words = {i: cell for i, cell in enumerate(cells) if cell.strip("-:") and i not in numbers}
        if marks_at is None and not numbers and not rows:
            marks_at, name_at = _column(cells, _MARKS_HEADING), _column(cells, _NAME_HEADING)
            headings = words or headings
        elif words:
            name = words.pop(name_at if name_at is not None and name_at in words else min(words))
            if marks := numbers.get(max(numbers, default=0) if marks_at is None else marks_at):
                rows.append(_Row(name, marks, _description(words, headings)))
            elif not _SUMMARY.match(name):
                raise InputError(
                    f"The rubric's row {name!r} has no number for its marks.",
                    fix="Give it one, or delete the row.",
                )
    return rows


def _description(cells: Mapping[int, str], headings: Mapping[int, str]) -> str:
    """Several cells are usually levels, which mean nothing without their headings."""
    if len(cells) > 1 and cells.keys() <= headings.keys():
        return "; ".join(f"{headings[column]}: {text}" for column, text in cells.items())
    return " ".join(cells.values())


def _column(header: Sequence[str], heading: re.Pattern[str]) -> int | None:
    return next((index for index, cell in enumerate(header) if heading.search(cell)), None)


def _from_list(lines: Sequence[str]) -> list[_Row]:
    levels: dict[int, list[_Row]] = defaultdict(list)
    for item in filter(None, map(_ITEM.match, lines)):
        text = item["text"]
        if marks := next(filter(None, (pattern.search(text) for pattern in _MARKS)), None):
            around = (_WORTH.sub("", text[: marks.start()]), text[marks.end() :])
            pieces = [each for side in around for each in re.split(r": | - ", side, maxsplit=1)]
            if words := list(filter(None, (each.strip(_PUNCTUATION) for each in pieces))):
                level = len(item["heading"]) or 10 + len(item["indent"].expandtabs(4))
                levels[level].append(_Row(words[0], marks[1], ". ".join(words[1:]), _fault(marks)))
    # Above the criteria stands a title, and below them their bands or parts.
    outermost_first = [levels[level] for level in sorted(levels)]
    several = [rows for rows in outermost_first if len(rows) > 1]
    return several[0] if several else [rows[0] for rows in outermost_first]


def _fault(marks: re.Match[str]) -> str:
    line = marks.string
    if _MINUS.search(line[: marks.start(1)]):
        return "takes marks off"
    is_explained = _EXPLANATION.match(line, marks.end())
    return "gives several marks" if marks.re.search(line, marks.end()) and not is_explained else ""
