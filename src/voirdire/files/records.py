"""TOML and JSON Lines, checked against a schema, with errors that name the place."""

import io
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, ValidationError

from voirdire.core.errors import InputError
from voirdire.core.surrogates import mended_json
from voirdire.files.text import read_text

_DECIMAL_COMMA = re.compile(r"^[ \t]*([\w.]+ *= *-?\d+,\d+)", re.MULTILINE)
_CURLY_QUOTE = re.compile(r"= *[\u2018\u201c\u201e]")


def read_toml[Record: BaseModel](path: Path, schema: type[Record], **defaults: object) -> Record:
    text = read_text(path)
    try:
        return schema.model_validate(defaults | tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.", fix=_toml_fix(text)) from error
    except ValidationError as error:
        raise InputError(f"{path}: {explain(error)}") from error


def _toml_fix(text: str) -> str:
    if comma := _DECIMAL_COMMA.search(text):
        return f"{comma[1]} has a decimal comma. Write {comma[1].replace(',', '.')}."
    return 'Use straight quotes ("), not curly ones.' if _CURLY_QUOTE.search(text) else ""


def read_jsonl[Record: BaseModel](path: Path, schema: type[Record]) -> Iterator[Record]:
    for number, line in numbered_lines(path):
        try:
            yield schema.model_validate_json(line)
        except ValidationError as error:
            raise InputError(f"{path}, line {number}: {explain(error)}") from error


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Those that are not blank. Not `splitlines`, which also splits inside JSON strings."""
    lines = io.StringIO(mended_json(read_text(path)), newline=None)
    return ((number, line) for number, line in enumerate(lines, start=1) if line.strip())


def explain(error: ValidationError) -> str:
    problems = (
        ": ".join(filter(None, [".".join(map(str, problem["loc"])), problem["msg"]]))
        for problem in error.errors()[:3]
    )
    return "; ".join(problems) + "."
