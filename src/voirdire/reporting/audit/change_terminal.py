"""The change between two audits, in the terminal."""

from collections.abc import Sequence
from itertools import groupby

from rich.console import Console

from voirdire.auditing.change import Change
from voirdire.reporting.audit.wording import percent, points, points_range
from voirdire.reporting.terminal import plain, table


def print_changes(console: Console, changes: Sequence[Change]) -> None:
    for examinee, rows in groupby(changes, lambda each: each.examinee):
        grid = table("Vector", ">n", ">Before", ">After", ">Change", ">(95%)", "")
        for each in sorted(rows, key=lambda row: -row.difference.value):
            change = each.difference
            grid.add_row(
                plain(each.vector),
                f"{each.n:,}",
                percent(each.before),
                percent(each.after),
                points(100 * change.value),
                points_range((100 * change.low, 100 * change.high)),
                plain("worse" if each.worse else "", "bold red"),
            )
        console.print(plain(f"{examinee}: P_decouple, on the same submissions", "bold"), grid, "")
