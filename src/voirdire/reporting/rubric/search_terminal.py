"""A rubric search in the terminal."""

from itertools import groupby

from rich.console import Console

from voirdire.drift.search.results import SearchResult
from voirdire.reporting.rubric.search_files import WINNER
from voirdire.reporting.rubric.search_wording import headline, notes, points
from voirdire.reporting.terminal import bullets, plain, table


def print_search(console: Console, result: SearchResult) -> None:
    console.print(plain(headline(result), "bold"), "", sep="\n")
    for judge, measures in groupby(result.findings.measures, lambda each: each.judge):
        console.print(plain(f"{judge} on the test split, with 95% intervals"))
        grid = table("Domain", "Rubric", ">Judged", ">Agreement, %", ">Change, points")
        for each in sorted(measures, key=lambda each: each.domain):
            grid.add_row(
                plain(each.domain),
                each.role,
                f"{each.pairs - each.unanswered:,}/{each.pairs:,}",
                points(each.agreement.estimate if each.agreement else None, ".1f"),
                points(each.change),
            )
        console.print(grid, "")
    console.print(bullets(notes(result)))
    if result.winner:
        console.print(plain(f"The winner is in {result.folder / WINNER}"), soft_wrap=True)
