"""A document's named tables and figures, as files to put into a paper."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from voirdire.core.errors import InputError, missing_extra
from voirdire.core.visible import visible
from voirdire.files.writing import write_text
from voirdire.render.charts.drawing import svg
from voirdire.render.document import (
    Block,
    Document,
    Figure,
    PageOnly,
    Section,
    SideBySide,
    Table,
    Text,
)
from voirdire.render.latex import latex

FIGURES = "report-figures"

_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$#]")
_PAGE_OF_ONE_IMAGE = b"""
#set page(width: auto, height: auto, margin: 0pt, fill: none)
#set document(date: none)
#image(bytes(sys.inputs.svg), format: "svg")
"""


def write_tables(folder: Path, document: Document) -> None:
    tables = [
        (_one_line(each.caption), _cells(each))
        for each in _named(document.blocks)
        if isinstance(each, Table)
    ]
    write_text(folder / "tables.md", "\n".join(_markdown(*each) for each in tables))
    write_text(folder / "tables.tex", "\n".join(latex(*each) for each in tables))


def write_figures(folder: Path, document: Document) -> None:
    """As SVG. An earlier run's go, so that none passes for this one's."""
    for kind in ("svg", "pdf"):
        for old in (folder / FIGURES).glob(f"*.{kind}"):
            old.unlink()
    for each in _named(document.blocks):
        if isinstance(each, Figure):
            write_text(folder / FIGURES / f"{each.name}.svg", svg(each.chart))


def write_pdfs(folder: Path) -> None:
    """Beside each SVG of `write_figures`, with its fonts embedded."""
    if not (drawings := sorted((folder / FIGURES).glob("*.svg"))):
        raise InputError(f"{folder} has no figures: they are made from an audit's scores.")
    try:
        import typst
    except ImportError as error:
        raise missing_extra("pdf", "Writing figures as PDF") from error
    fonts = typst.Fonts()
    for path in drawings:
        drawing = {"svg": path.read_text(encoding="utf-8")}
        pdf = typst.compile(_PAGE_OF_ONE_IMAGE, font_paths=fonts, sys_inputs=drawing)
        path.with_suffix(".pdf").write_bytes(pdf)


def _named(blocks: Iterable[Block]) -> Iterator[Table | Figure]:
    for block in blocks:
        match block:
            case Table() | Figure() if block.name:
                yield block
            case Section() | SideBySide():
                yield from _named(block.blocks)
            case PageOnly(make):
                yield from _named(make())


def _cells(table: Table) -> list[list[str]]:
    rows = [[each.removeprefix(">") for each in table.headings], *table.rows]
    return [[_one_line(cell) for cell in row] for row in rows]


def _one_line(cell: str | Text) -> str:
    return " ".join(visible(cell if isinstance(cell, str) else cell.text).split())


def _markdown(caption: str, rows: Sequence[Sequence[str]]) -> str:
    def escaped(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", text)

    headings, *body = (" | ".join(map(escaped, row)) for row in rows)
    rule = " | ".join([":--", *["--:"] * (len(rows[0]) - 1)])
    return f"## {escaped(caption)}\n\n" + "".join(f"| {n} |\n" for n in [headings, rule, *body])
