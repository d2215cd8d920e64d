"""The rows of a file or a data set, one at a time. Parquet and `hf://` need the `data` extra."""

import csv
import importlib
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from types import ModuleType
from typing import TextIO

import ijson
from bs4.dammit import EncodingDetector
from pydantic_core import from_json

from voirdire.core.errors import InputError, missing_extra
from voirdire.files.sheets import DELIMITERS, MOST_TITLE_ROWS
from voirdire.files.text import DEFAULT_ENCODING
from voirdire.preferences.fields import field_name
from voirdire.preferences.records import is_header

Rows = Iterator[tuple[str, object]]
"""Each with its place, such as `line 3`."""

_CHUNK = 2**16
_LONGEST_CELL = 2**30
_ARRAY = re.compile(r"\s*\[\s*[{\]]")
HUB = "hf://"
_BATCH = 256


def rows_of(location: str) -> Rows:
    path = Path(location).expanduser()
    try:
        if location.startswith(HUB):
            yield from _data_set_rows(location)
        else:
            yield from (_parquet_rows if path.suffix.lower() == ".parquet" else _text_rows)(path)
    except OSError as error:
        raise InputError(f"Cannot read {location}: {error.strerror or error}.") from error


def _text_rows(path: Path) -> Rows:
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file.", fix="Name each file of pairs.")
    with path.open(encoding=_encoding(path), errors="replace") as stream:
        start = stream.read(_CHUNK)
        stream.seek(0)
        if _ARRAY.match(start):
            yield from _array_rows(path, stream)
        elif start.lstrip().startswith("{") or path.suffix.lower() in (".json", ".jsonl"):
            yield from _json_lines(path, stream)
        else:
            yield from _csv_rows(path, stream)


def _encoding(path: Path) -> str:
    """The rule of `files.text.decode`, for a file too large to hold."""
    with path.open("rb") as stream:
        if marked := EncodingDetector.strip_byte_order_mark(stream.read(4))[1]:
            return "utf-8-sig" if marked == "utf-8" else marked[: len("utf-16")]
    try:
        with path.open(encoding="utf-8") as text:
            while text.read(_CHUNK):
                pass
    except UnicodeDecodeError:
        return DEFAULT_ENCODING
    return "utf-8"


def _json_lines(path: Path, stream: TextIO) -> Rows:
    for number, line in enumerate(stream, start=1):
        # Files that were joined keep their byte-order marks.
        if not (text := line.lstrip("\ufeff").strip()):
            continue
        try:
            yield f"line {number}", from_json(text, cache_strings="keys")
        except ValueError as error:
            cause = str(error).replace("line 1 ", "")
            raise InputError(f"{path}, line {number}: it is not valid JSON: {cause}.") from error


def _array_rows(path: Path, stream: TextIO) -> Rows:
    finished = ijson.sendable_list()
    parser = ijson.items_coro(finished, "item", use_float=True)
    line, count = 1, 0
    try:
        for piece in iter(partial(stream.readline, _CHUNK), ""):
            parser.send(piece.encode())
            for record in finished:
                count += 1
                yield f"record {count}, which ends on line {line}", record
            finished.clear()
            line += piece.endswith("\n")
        parser.close()
    except (ijson.JSONError, UnicodeError) as error:
        cause = str(error).splitlines()[0].rstrip(".")
        raise InputError(f"{path}, line {line}: it is not valid JSON: {cause}.") from error


def _csv_rows(path: Path, stream: TextIO) -> Rows:
    csv.field_size_limit(_LONGEST_CELL)
    header_line, delimiter, header = _header(path, stream)
    reader = csv.reader(stream, delimiter=delimiter, strict=True)
    line = header_line + 1
    try:
        for cells in reader:
            if "".join(cells[len(header) :]).strip():
                raise csv.Error(f"it has {len(cells)} cells, and the header has {len(header)}")
            if "".join(cells).strip():
                yield f"line {line}", dict(zip(header, cells, strict=False))
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {line}: {error}.",
            fix=f"Put quotation marks around a value that holds {delimiter!r}, "
            "and double those inside it.",
        ) from error


def _header(path: Path, stream: TextIO) -> tuple[int, str, list[str]]:
    """Its line, its delimiter and its names. The stream is left just after it."""
    for number, line in enumerate(islice(stream, MOST_TITLE_ROWS), start=1):
        for delimiter in DELIMITERS:
            names = list(map(field_name, next(csv.reader([line], delimiter=delimiter))))
            if is_header(names):
                if twice := [name for name in names if name and names.count(name) > 1]:
                    raise InputError(f"{path}, line {number}: two columns are headed {twice[0]!r}.")
                return number, delimiter, [n or f"column_{at}" for at, n in enumerate(names, 1)]
    raise InputError(
        f"{path} is not JSON, and has no header row with chosen and rejected, "
        "or answer_a and answer_b.",
        fix="Save it as JSON Lines, a JSON array, CSV or Parquet.",
    )


def _parquet_rows(path: Path) -> Rows:
    arrow, parquet = (_imported(name, path) for name in ("pyarrow", "pyarrow.parquet"))
    with path.open("rb") as stream:
        try:
            # Buffered, or a whole row group is read at once, and that can be the whole file.
            file = parquet.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
            rows = (row for batch in file.iter_batches(_BATCH) for row in batch.to_pylist())
            yield from ((f"row {number}", row) for number, row in enumerate(rows, start=1))
        except arrow.ArrowException as error:
            raise InputError(f"{path} is not readable as Parquet: {error}") from error


def _data_set_rows(location: str) -> Rows:
    """`hf://NAME[:SPLIT[:FOLDER]]`, where the name may be a local folder's path."""
    datasets = _imported("datasets", location)
    name, split, folder = [*location.removeprefix(HUB).split(":", 2), "", ""][:3]
    try:
        rows = datasets.load_dataset(name, split=split or "train", data_dir=folder or None)
    except Exception as error:  # Its errors, the hub's and Arrow's have no narrower base.
        raise InputError(
            f"Cannot load {location}: {error}", fix=f"Write {HUB}ORG/NAME or {HUB}ORG/NAME:SPLIT."
        ) from error
    yield from ((f"row {number}", row) for number, row in enumerate(rows, start=1))


def _imported(module: str, source: Path | str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise missing_extra("data", f"Reading {source}") from error
