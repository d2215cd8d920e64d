"""`rubric propagate` in the terminal."""

from rich.console import Console

from voirdire.drift.propagation.results import PropagationResult
from voirdire.reporting.rubric.propagate_wording import findings, footnotes, tables
from voirdire.reporting.rubric.tables import as_table
from voirdire.reporting.terminal import bullets, plain


def print_propagation(console: Console, result: PropagationResult) -> None:
    sections = {title: as_table(figures) for title, figures in tables(result).items()}
    if result.win_rates:
        sections = {"What the edit did to the trained model": bullets(findings(result)), **sections}
    for title, body in sections.items():
        console.print(plain(title, "bold"), body, "", sep="\n")
    console.print(bullets(result.notices, "yellow"), bullets(footnotes(result)))
