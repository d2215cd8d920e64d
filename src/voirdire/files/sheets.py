"""CSV sheets as people and spreadsheets save them, read and written back in the same dialect."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from voirdire.core.errors import InputError
from voirdire.files.text import DEFAULT_ENCODING, decode, read_bytes
from voirdire.files.writing import as_cell, replacing

DELIMITERS = ",;\t|"
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]', re.IGNORECASE)
_BYTE_ORDER_MARK = "\ufeff"
_UNICODE = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MOST_TITLE_ROWS = 30

_PLAIN_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d\d?)?")
_GROUPED_NUMBER = re.compile(r"[-+]?[1-9]\d{0,2}(?P<group>[., ])\d{3}((?P=group)\d{3})*([.,]\d+)?")

HeaderTest = Callable[[Sequence[str]], bool]
"""Given a row's cells, each `folded`."""


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: tuple[str, ...]
    source: str
    """As the file has it, with its line ending."""

    def __getitem__(self, column: int) -> str:
        """Trimmed, and empty where the row stops short."""
        return self.cells[column].strip() if column < len(self.cells) else ""


@dataclass(frozen=True, slots=True)
class Sheet:
    path: Path
    header: Row
    rows: tuple[Row, ...]
    """Those below the header that are not empty."""
    delimiter: str
    encoding: str
    records: tuple[Row, ...]
    """Everything in the file, titles and empty rows too."""
    byte_order_mark: str

    def column(self, name: str) -> int:
        """The one with this heading, whatever its case and spacing."""
        headings = list(map(folded, self.header.cells))
        if (count := headings.count(folded(name))) != 1:
            raise self.error(self.header, f"{count or 'no'} columns are headed {name!r}")
        return headings.index(folded(name))

    def number(self, row: Row, column: int, *, most: float = math.inf) -> float | None:
        """None for an empty cell. `most` settles whether 1.234 could be over a thousand."""
        if not (text := row[column]):
            return None
        readings = _readings(text)
        if not readings:
            raise self.error(row, f"{text!r} under {self.header[column]!r} is not a number")
        if len(readings) > 1 and abs(readings[1]) <= most:
            raise self.error(
                row,
                f"{text!r} could mean {readings[0]:g} or {readings[1]:g}",
                fix="Write it with no thousands separator, and not with three decimals.",
            )
        return readings[0]

    def error(self, row: Row, cause: str, *, fix: str = "") -> InputError:
        return InputError(f"{self.path}, line {row.line}: {cause}.", fix=fix)

    def write(self, path: Path, changes: Mapping[Row, Mapping[int, str | float]]) -> None:
        """A copy with new values in some rows' columns. Other rows are kept to the byte."""
        decimal_mark = self._decimal_mark()

        def spelt(value: str | float) -> str:
            if isinstance(value, str):
                return str(as_cell(value))
            return f"{value:.2f}".rstrip("0").rstrip(".").replace(".", decimal_mark)

        with replacing(path, self.encoding) as stream:
            stream.write(self.byte_order_mark)
            for row in self.records:
                new = {column: spelt(value) for column, value in changes.get(row, {}).items()}
                stream.write(self._changed(row, new) if new else row.source)

    def _changed(self, row: Row, new: Mapping[int, str]) -> str:
        cells = dict(enumerate(row.cells)) | dict(new)
        line = io.StringIO()
        csv.writer(line, delimiter=self.delimiter).writerow(
            cells.get(column, "") for column in range(max(cells) + 1)
        )
        return line.getvalue().removesuffix("\r\n") + row.source[len(row.source.rstrip("\r\n")) :]

    def _decimal_mark(self) -> str:
        cells = (cell.strip() for row in self.rows for cell in row.cells)
        marks = [found[1] for cell in cells if (found := re.fullmatch(r"\d+([.,])\d\d?", cell))]
        # With nothing to go by, semicolons mean that the comma was taken.
        return max(",." if self.delimiter == ";" else ".,", key=marks.count)


def read_sheet(path: Path, is_header: HeaderTest, expected: str) -> Sheet:
    """The header is the first row to pass `is_header`, which also shows what the delimiter is.
    `expected` describes that header to someone whose file has none."""
    data = read_bytes(path)
    if data.startswith(_WORKBOOKS):
        raise InputError(f"{path} is a workbook or a zip.", fix="Save the sheet as CSV.")
    text = decode(data)
    declared = _DECLARED_DELIMITER.match(text)
    for delimiter in declared[1] if declared else DELIMITERS:
        top = zip(range(MOST_TITLE_ROWS), _records(path, text, delimiter), strict=False)
        for index, header in top:
            if is_header([folded(cell) for cell in header.cells]):
                records = tuple(_records(path, text, delimiter, strict_from=header.line))
                rows = tuple(row for row in records[index + 1 :] if "".join(row.cells).strip())
                mark, encoding = _saved_as(data, text)
                return _checked(Sheet(path, header, rows, delimiter, encoding, records, mark))
    raise InputError(f"{path} has no header row with {expected}.")


def headed(*names: str) -> HeaderTest:
    """For a header that has all of these columns."""
    return frozenset(map(folded, names)).issubset


def folded(text: str) -> str:
    """Without differences of case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).replace("_", " ").casefold().split())


def is_number(text: str) -> bool:
    return bool(_readings(text))


def _readings(text: str) -> list[float]:
    """With a lone point or comma as the decimal mark, and then as a thousands separator."""
    text = unicodedata.normalize("NFKC", text).strip()
    readings = [text] if _PLAIN_NUMBER.fullmatch(text) else []
    if grouped := _GROUPED_NUMBER.fullmatch(text):
        whole, decimals = text[: grouped.start(3)] if grouped[3] else text, grouped[3] or ""
        if not decimals.startswith(grouped["group"]):
            readings.append(whole.replace(grouped["group"], "") + decimals)
    return [float(reading.replace(",", ".")) for reading in readings]


def _records(path: Path, text: str, delimiter: str, strict_from: float = math.inf) -> Iterator[Row]:
    lines = io.StringIO(text, newline="").readlines()
    # One more line, which only a quotation that is never closed can swallow.
    reader = csv.reader([*lines, "\n"], delimiter=delimiter)
    start = 0
    try:
        while start < len(lines):
            cells = tuple(next(reader))
            if reader.line_num > len(lines) and start + 1 >= strict_from:
                raise csv.Error("a quotation mark is never closed")
            yield Row(start + 1, cells, "".join(lines[start : reader.line_num]))
            start = reader.line_num
    except csv.Error as error:
        raise InputError(f"{path}, line {start + 1}: {error}.") from error


def _checked(sheet: Sheet) -> Sheet:
    width = len(sheet.header.cells)
    for row in sheet.rows:
        if "".join(row.cells[width:]).strip():
            raise sheet.error(
                row,
                f"it has {len(row.cells)} cells, and the header has {width}",
                fix=f"Put quotation marks around a value that holds {sheet.delimiter!r}.",
            )
    return sheet


def _saved_as(data: bytes, text: str) -> tuple[str, str]:
    """The byte-order mark and the encoding that give `data` back."""
    marked = [(_BYTE_ORDER_MARK, encoding) for encoding in _UNICODE]
    for mark, encoding in [*marked, ("", "utf-8"), ("", DEFAULT_ENCODING), ("", "latin-1")]:
        if (mark + text).encode(encoding, "replace") == data:
            return mark, encoding
    return marked[0]
