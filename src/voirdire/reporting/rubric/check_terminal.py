"""A rubric check in the terminal."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table

from voirdire.drift.check.history import Checked
from voirdire.drift.check.results import CheckResult
from voirdire.reporting.rubric.check_wording import findings, headline, next_steps
from voirdire.reporting.terminal import bullets, plain, table

_COLOURS = {"safe": "green", "drift": "red", "undecided": "yellow"}
_RECENT = 3


def print_check(console: Console, result: CheckResult, *, whole_history: bool = False) -> None:
    colour = "yellow" if result.verdict == "safe" and result.cautions else _COLOURS[result.verdict]
    console.print(plain(headline(result), f"bold {colour}"))
    if warnings := [*result.cautions, *result.session.notices]:
        console.print(bullets(warnings, "yellow"))
    if not result.session.identical:
        console.print("", _domains(result), sep="\n")
        legend = "Noise is the old rubric asked again. Losses are points of agreement."
        console.print(plain(legend, "dim"))
    if sentences := list(findings(result)):
        console.print("", bullets(sentences), sep="\n")
    if whole_history or len(result.history) > 1:
        shown = result.history if whole_history else result.history[-_RECENT:]
        console.print("", _history(shown), sep="\n")
    console.print()
    for sentence in (*(each.sentence for each in result.spending), *next_steps(result)):
        console.print(plain(sentence), soft_wrap=True)


def _domains(result: CheckResult) -> Table:
    grid = table(
        "Domain", ">Judged", ">Changed", ">Noise", ">Labels", ">Loss", ">At most", "Verdict"
    )
    for domain in result.domains:
        evidence, noise = domain.evidence, domain.noise
        grid.add_row(
            plain(domain.domain),
            f"{evidence.judged:,}/{domain.pairs:,}",
            f"{evidence.changed:,} ({domain.changed:.0%})",
            f"{noise.changed / noise.asked:.0%}" if noise else "-",
            f"{len(evidence.losses):,}",
            "-" if evidence.loss is None else f"{100 * evidence.loss:.1f}",
            f"{100 * result.loss_at_most(domain):.1f}",
            plain(domain.verdict, _COLOURS[domain.verdict]),
        )
    return grid


def _history(entries: Sequence[Checked]) -> Table:
    grid = table("Checked", "Old", "New", "Verdict")
    for each in entries:
        grid.add_row(
            each.when,
            plain(f"{each.old} {each.old_hash}"),
            plain(f"{each.new} {each.new_hash}"),
            plain(each.verdict, _COLOURS[each.verdict]),
        )
    return grid
