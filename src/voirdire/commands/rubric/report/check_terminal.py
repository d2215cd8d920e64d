"""A rubric check in the terminal."""

from rich.console import Console

from voirdire.commands.rubric.check.results import CheckResult
from voirdire.commands.rubric.report.check_wording import (
    LEGEND,
    covered,
    domains,
    findings,
    headline,
    history,
    next_steps,
)
from voirdire.commands.rubric.report.tables import COLOURS, as_table
from voirdire.render.terminal import bullets, plain

_RECENT = 3


def print_check(console: Console, result: CheckResult, *, whole_history: bool = False) -> None:
    colour = "yellow" if result.verdict == "safe" and result.cautions else COLOURS[result.verdict]
    console.print(plain(headline(result), f"bold {colour}"))
    if scope := " ".join(covered(result)):
        console.print(plain(scope))
    if warnings := [*result.cautions, *result.notices]:
        console.print(bullets(warnings, "yellow"))
    if not result.session.identical:
        console.print("", as_table(domains(result)), sep="\n")
        console.print(plain(LEGEND, "dim"))
    if sentences := list(findings(result)):
        console.print("", bullets(sentences), sep="\n")
    if whole_history or len(result.history) > 1:
        shown = result.history if whole_history else result.history[-_RECENT:]
        console.print("", as_table(history(shown)), sep="\n")
    console.print()
    for sentence in (*(each.sentence for each in result.spending), *next_steps(result)):
        console.print(plain(sentence), soft_wrap=True)
