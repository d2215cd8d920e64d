"""`rubric propagate` in the terminal."""

from rich.console import Console

from voirdire.commands.rubric.propagate.results import PropagationResult
from voirdire.commands.rubric.report.propagate_wording import findings, footnotes, tables
from voirdire.commands.rubric.report.tables import as_table
from voirdire.render.terminal import bullets, plain


def print_propagation(console: Console, result: PropagationResult) -> None:
    sections = {title: as_table(figures) for title, figures in tables(result).items()}
    if result.win_rates:
        sections = {"What the edit did to the trained model": bullets(findings(result)), **sections}
    for title, body in sections.items():
        console.print(plain(title, "bold"), body, "", sep="\n")
    console.print(bullets(result.notices, "yellow"), bullets(footnotes(result)))
