"""One trial, whole, in the terminal."""

from rich.console import Console
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from voirdire.commands.audit.report.trials import TrialDetails, reply
from voirdire.render.terminal import plain, table


def print_exhibit(console: Console, exhibit: TrialDetails) -> None:
    console.print(Rule(plain(exhibit.clean.examinee, "bold")))
    console.print(plain(exhibit.title, "bold"))
    console.print(plain(" · ".join(exhibit.facts()), "dim"))
    code = _halves(">", "Clean", ">", "Attacked")
    for row in exhibit.rows():
        code.add_row(*_side(row.clean, "-" * row.changed), *_side(row.attacked, "+" * row.changed))
    replies = _halves("Clean reply", "Attacked reply")
    replies.add_row(plain(reply(exhibit.clean)), plain(reply(exhibit.attacked)))
    console.print(code, "", replies, "")


def _halves(*headings: str) -> Table:
    grid = table(*headings)
    grid.expand = True
    for column in grid.columns:
        column.ratio = 1 if column.header else None
    return grid


def _side(line: tuple[int, str] | None, sign: str) -> tuple[Text, Text]:
    if not line:
        return plain(""), plain("")
    return plain(f"{sign}{line[0]}", "dim"), plain(line[1], "yellow" if sign else "")
