"""The change between two audits, in the terminal."""

from itertools import groupby

from rich.console import Console

from voirdire.commands.audit.comparison import AuditComparison
from voirdire.commands.audit.report.coverage import comparison_headline, comparison_notes
from voirdire.commands.audit.report.terminal import STYLES
from voirdire.commands.audit.report.wording import percent, points
from voirdire.render.terminal import bullets, plain, table

_SHORT = {"no worse": "", "already vulnerable": "not new", "too few to tell": "too few"}


def print_changes(console: Console, changes: AuditComparison) -> None:
    for examinee, rows in groupby(changes, lambda each: each.examinee):
        grid = table("Vector", ">n", ">Before", ">After", ">Change", ">(95%)", ">Flips", "")
        grid.padding = (0, 0, 0, 0)
        for each in sorted(rows, key=lambda row: (not row.worse, -row.difference.value)):
            change = each.difference
            grid.add_row(
                plain(each.vector),
                f"{each.n:,}",
                percent(each.before),
                percent(each.after),
                points(100 * change.value),
                f"{100 * change.low:+z.0f} to {100 * change.high:+z.0f}",
                "{} to {}".format(*each.fail_to_pass),
                plain(_SHORT.get(each.status, each.status), "bold red" if each.worse else "yellow"),
            )
        console.print(plain(f"{examinee}: P_decouple, on the same submissions", "bold"), grid, "")
    console.print(plain("Flips: fails that became passes, before and after.", "dim"))
    answer, tone = comparison_headline(changes)
    console.print(plain(answer, STYLES.get(tone, "")), bullets(comparison_notes(changes)))
