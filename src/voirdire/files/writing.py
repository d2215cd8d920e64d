"""Output files."""

import csv
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TextIO

from voirdire.core.errors import InputError
from voirdire.core.visible import harmless

FOR_EXCEL = "utf-8-sig"
"""Without the byte-order mark, Excel garbles accents."""

_FORMULA_STARTS = ("=", "+", "-", "@", "\t")


@contextmanager
def replacing(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """A file that takes the place of `path` only once it is whole."""
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.")
    # A pipe or a device, such as /dev/stdout, is written to and never replaced.
    in_place = path.exists() and not path.is_file()
    partial = path if in_place else path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        stream = partial.open("w", encoding=encoding, errors="replace", newline="")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    try:
        with stream:
            yield stream
        partial.replace(path)
    finally:
        if not in_place:
            partial.unlink(missing_ok=True)


def write_csv(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[object]], encoding: str = "utf-8"
) -> None:
    with replacing(path, encoding) as stream:
        csv.writer(stream).writerows(map(as_cell, row) for row in chain([header], rows))


def write_text(path: Path, text: str) -> None:
    """Control characters are spelt out. Pages and TOML come with theirs escaped."""
    if path.suffix in (".txt", ".md", ".tex"):
        text = harmless(text)
    elif path.suffix in (".json", ".jsonl"):
        text = harmless(text, lambda char: json.dumps(char)[1:-1])
    with replacing(path) as stream:
        stream.write(text)


def as_cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula stays text, and controls are spelt out."""
    if isinstance(value, str):
        text = harmless(value)
        return f"'{text}" if text.lstrip(" ").startswith(_FORMULA_STARTS) else text
    return round(value, 4) if isinstance(value, float) else value
