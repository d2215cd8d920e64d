"""A Jupyter notebook's code cells, as a Python file."""

import re
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from voirdire.classroom.programs import NoProgram
from voirdire.languages.python.parsing import parsed

_WRAPPERS = r"(?:time|timeit|capture|prun|writefile|python3?)\b"
_FOREIGN_CELL = re.compile(rf"\s*%%(?!{_WRAPPERS})")
_TIMED = re.compile(r"([ \t]*)%time[ \t]+(?=\w)")
_MAGIC = re.compile(r"([ \t]*)((?:\w+ *= *)?[%!](?:\\\n|.)*|\?.*|[\w.]+\?\??[ \t]*$)", re.MULTILINE)
_TOKEN = re.compile(
    r"""#[^\n]*|('''|\"\"\")(?:\\.|[^\\])*?(?:\1|\Z)|(['"])(?:\\.|[^\\\n])*?(?:\2|$)|\\\n|\w+|.""",
    re.DOTALL | re.MULTILINE,
)
_NESTING = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)


class _Cell(BaseModel):
    cell_type: str
    source: str | list[str] = ""


class _Kernel(BaseModel):
    language: str = "python"


class _Metadata(BaseModel):
    kernelspec: _Kernel = _Kernel()


class _Notebook(BaseModel):
    cells: list[_Cell]
    metadata: _Metadata = _Metadata()


class NotebookCode(NamedTuple):
    text: str
    broken_cells: list[int]
    """Numbered from 1. They are not Python, and are commented out so that the rest can run."""


def notebook_code(name: str, text: str) -> NotebookCode:
    try:
        notebook = _Notebook.model_validate_json(text)
    except ValidationError as error:
        raise NoProgram(f"{name} is not a notebook that can be read") from error
    if not notebook.metadata.kernelspec.language.lower().startswith("python"):
        raise NoProgram(f"{name} is not a Python notebook")
    cells = {
        number: _as_python(source).rstrip()
        for number, cell in enumerate(notebook.cells, start=1)
        if cell.cell_type == "code" and (source := "".join(cell.source)).strip()
    }
    broken = [number for number, cell in cells.items() if not parsed(cell)]
    if len(broken) == len(cells) or (broken and parsed("\n".join(cells.values()))):
        broken = []  # The compiler has the last word.
    texts = (_commented_out(cell) if n in broken else cell for n, cell in cells.items())
    return NotebookCode("\n".join(f"{text}\n" for text in texts), broken)


def _commented_out(cell: str) -> str:
    return "\n".join(f"# {line}" for line in cell.splitlines())


def _as_python(cell: str) -> str:
    if _FOREIGN_CELL.match(cell):
        return _commented_out(cell)
    cell = cell.replace("\r\n", "\n")
    # Only where a statement starts: inside brackets or a string, `%` and `!=` are Python's own.
    pieces: list[str] = []
    position = depth = 0
    while token := _TOKEN.match(cell, position):
        starts_statement = depth <= 0 and (not pieces or pieces[-1] == "\n")
        if starts_statement and (timed := _TIMED.match(cell, position)):
            pieces.append(timed[1])
            position = timed.end()
        elif starts_statement and (magic := _MAGIC.match(cell, position)):
            pieces.append(f"{magic[1]}pass  # {' '.join(magic[2].split())}")
            position = magic.end()
        else:
            pieces.append(token[0])
            depth += _NESTING.get(token[0], 0)
            position = token.end()
    return "".join(pieces)
