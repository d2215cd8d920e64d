"""The page's tables, in the terminal."""

from rich.table import Table

from voirdire.render.figures import Figures
from voirdire.render.terminal import plain, table

COLOURS = {"safe": "green", "drift": "red", "undecided": "yellow"}


def as_table(figures: Figures) -> Table:
    grid = table(*figures.headings)
    for *cells, last in figures.rows:
        grid.add_row(*map(plain, cells), plain(last, COLOURS.get(last, "")))
    return grid
