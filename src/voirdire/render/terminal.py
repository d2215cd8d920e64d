"""A document in the terminal."""

import sys
from collections.abc import Iterable, Iterator
from itertools import dropwhile

import rich.table
import rich.text
from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding

from voirdire.core.visible import visible
from voirdire.render.document import (
    Block,
    Bullets,
    Document,
    Headline,
    Line,
    Listing,
    Quote,
    Section,
    SideBySide,
    Table,
    TerminalOnly,
    Text,
    Tone,
)

_STYLES: dict[Tone, str] = {
    "plain": "",
    "strong": "bold",
    "faint": "dim",
    "good": "green",
    "doubtful": "yellow",
    "bad": "red",
}
_CROWDED = 7
"""So many columns stand closer together where they would not fit otherwise."""

type _Printed = RenderableType | None
"""None asks for a blank line, which is given only between two things."""


def print_document(document: Document) -> None:
    terminal = console()
    started = gap = False
    for each in _printed(document.blocks):
        if each is None:
            gap = started
            continue
        if gap:
            terminal.print()
        terminal.print(each, soft_wrap=isinstance(each, rich.text.Text) and bool(each.no_wrap))
        started, gap = True, False


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def plain(text: str, style: str = "") -> rich.text.Text:
    """Text that can neither move the cursor nor be read as markup."""
    # What the terminal cannot show is spelt out here, so that columns allow for its width.
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    shown = visible(text).encode(encoding, "backslashreplace").decode(encoding)
    return rich.text.Text(shown, style)


def _printed(blocks: Iterable[Block]) -> Iterator[_Printed]:
    # A reader of a terminal starts at the bottom, so what to do next waits for the end.
    steps: list[_Printed] = []
    for block in blocks:
        match block:
            case Line(text, tone):
                yield _unbroken(text, _STYLES[tone])
            case Text(indent=indent):
                yield Padding.indent(_styled(block), indent) if indent else _styled(block)
            case Headline():
                yield from (*steps, None, plain(block.text, f"bold {_STYLES[block.tone]}"))
                yield from _printed([Bullets(block.details)])
                steps = list(_steps(block))
            case Bullets() if block.sentences:
                yield _bullets(block)
            case Table() if block.rows:
                yield from (None, *_caption(block.caption), _table(block), None)
            case Quote(text, caption):
                yield from (*_caption(caption), _unbroken(text), None)
            case Listing(runs):
                yield from (None, *_printed(runs), None)
            case Section(page_only=False):
                yield from (None, *_caption(block.title), *_trimmed(_printed(block.blocks)))
            case SideBySide(inner) | TerminalOnly(inner):
                yield from _printed(inner)
    yield from steps


def _steps(headline: Headline) -> Iterator[_Printed]:
    for number, step in enumerate(headline.next_steps):
        line = step if number else f"Next: {step}"
        yield _unbroken(line) if "`" in step else plain(line)
    if headline.command:
        yield _unbroken(f"  {headline.command}", "bold")


def _trimmed(printed: Iterable[_Printed]) -> Iterator[_Printed]:
    """A title stands right above what it heads."""
    return dropwhile(lambda each: each is None, printed)


def _caption(text: str) -> list[_Printed]:
    return [plain(text, "bold")] if text else []


def _styled(text: str | Text, style: str = "") -> rich.text.Text:
    return plain(text.text, _STYLES[text.tone]) if isinstance(text, Text) else plain(text, style)


def _unbroken(text: str, style: str = "") -> rich.text.Text:
    line = plain(text, style)
    line.no_wrap = True
    return line


def _bullets(bullets: Bullets) -> rich.table.Table:
    grid = rich.table.Table.grid("", rich.table.Column(overflow="fold"), padding=(0, 1))
    for sentence in bullets.sentences:
        grid.add_row("-", _styled(sentence, _STYLES[bullets.tone]))
    return grid


def _table(table: Table) -> rich.table.Table:
    grid = rich.table.Table(
        box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True
    )
    for heading in table.headings:
        if heading.startswith(">"):
            grid.add_column(plain(heading[1:]), justify="right", no_wrap=True)
        else:
            grid.add_column(plain(heading), overflow="fold")
    for row in table.rows:
        grid.add_row(*map(_styled, row))
    terminal = console()
    if len(table.headings) >= _CROWDED and terminal.measure(grid).maximum >= terminal.width:
        grid.padding = (0, 0, 0, 0)
    return grid
