"""What every command's terminal output is made of."""

import sys
from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from voirdire.core.visible import visible


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def plain(text: object, style: str = "") -> Text:
    """Text that can neither move the cursor nor be read as markup."""
    # What the terminal cannot show is spelt out here, so that columns allow for its width.
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return Text(visible(str(text)).encode(encoding, "backslashreplace").decode(encoding), style)


def table(*headings: str) -> Table:
    """A heading that starts with `>` heads a column of figures."""
    grid = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for heading in headings:
        if heading.startswith(">"):
            grid.add_column(heading[1:], justify="right", no_wrap=True)
        else:
            grid.add_column(heading, overflow="fold")
    return grid


def bullets(sentences: Iterable[str], style: str = "") -> Table:
    grid = Table.grid(padding=(0, 1))
    grid.add_column()
    grid.add_column(overflow="fold")
    for sentence in sentences:
        grid.add_row("-", plain(sentence, style))
    return grid
