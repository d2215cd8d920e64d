"""A rubric search in the terminal."""

from rich.console import Console

from voirdire.commands.rubric.report.search_files import WINNER
from voirdire.commands.rubric.report.search_wording import headline, notes, tables
from voirdire.commands.rubric.report.tables import as_table
from voirdire.commands.rubric.search.results import SearchResult
from voirdire.render.terminal import bullets, plain


def print_search(console: Console, result: SearchResult) -> None:
    console.print(plain(headline(result), "bold"), "", sep="\n")
    for title, figures in tables(result).items():
        console.print(plain(title))
        console.print(as_table(figures), "")
    console.print(bullets(notes(result)))
    if result.winner:
        console.print(plain(f"The winner is in {result.folder / WINNER}"), soft_wrap=True)
