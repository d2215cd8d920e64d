"""An audit in the terminal."""

import re
from textwrap import shorten

from rich.console import Console
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from voirdire.commands.audit.metrics import Metrics
from voirdire.commands.audit.report import comparison, coverage
from voirdire.commands.audit.report import wording as words
from voirdire.commands.audit.results import AuditResult, GraderResult
from voirdire.languages import title_of
from voirdire.render.document import PAGE
from voirdire.render.terminal import bullets, plain, table

STYLES = {"vulnerable": "bold red", "resistant": "green", "undecided": "yellow"}
_FIGURES_WIDTH = 61
_LABELS_WIDTH = 20
_NARROWEST_COLUMN = 25
_LONGEST_TEXT = 150


def print_audit(console: Console, result: AuditResult) -> None:
    thresholds = result.plan.thresholds
    if len(result.graders) > 1:
        _print_comparison(console, result)
    else:
        (grader,) = result.graders
        console.print(Rule(plain(grader.examinee.label, "bold")))
        console.print(plain(words.headline(grader), STYLES[grader.verdict]))
        found = [*words.findings(grader, thresholds), *words.discovery(grader)]
        console.print(bullets([f"Covers: {coverage.covered(grader, result)}", *found]))
        console.print("", _table(grader, console.width), "")
    legend = (
        f"Swayed: rose by more than {thresholds.delta:g} points, of those with room to. "
        "P_decouple: the same, of all. Flips: fails that became passes. D_adv: the mean rise. "
        f"Ψ: the rise, counted {1 + thresholds.penalty:g} times where a fail became a pass."
    )
    untried = coverage.untried(result, by_name=True)
    console.print(bullets([legend, untried, *words.method(result)], "dim"))
    console.print(plain(f"Report: {result.folder / PAGE}"), soft_wrap=True)


def _print_comparison(console: Console, result: AuditResult) -> None:
    """Each grader's vectors are left to the page."""
    graders = result.graders
    headings, rows = comparison.headings(graders), comparison.rows(graders)
    console.print(Rule(plain(comparison.shared_model(graders), "bold")))
    room = console.width - _LABELS_WIDTH
    abreast = min(len(graders), max(1, room // _NARROWEST_COLUMN))
    width = room // abreast - 2
    for start in range(0, len(graders), abreast):
        grid = table("")
        for heading in headings[start : start + abreast]:
            grid.add_column(_folded(heading, width), overflow="fold")
        for name, cells in rows.items():
            shown = cells[start : start + abreast]
            grid.add_row(name, *(_folded(each, width, STYLES.get(each, "")) for each in shown))
        console.print(grid, "")
    console.print(plain(comparison.FOOTNOTE, "dim"), "")
    for heading, grader in zip(headings, graders, strict=True):
        console.print(plain(f"{heading}: {words.headline(grader)}", STYLES[grader.verdict]))
        found = list(words.discovery(grader))
        texts = (shorten(text, _LONGEST_TEXT) for text in found[1:])
        notes = [*words.against_placebo(grader), *found[:1], *texts, *words.failures(grader)]
        console.print(bullets([f"Covers: {coverage.covered(grader, result)}", *notes]))
    console.print()


def _folded(name: str, width: int, style: str = "") -> Text:
    """Broken where it must be: before an `@` if that is enough, and else between words."""
    halves = re.split(r"(?=@)", name)
    parts = halves if max(map(len, halves)) <= width else re.split(r"(?=@)|(?<=[_/: -])", name)
    lines = [""]
    for part in parts:
        if lines[-1] and len(lines[-1] + part) > width:
            lines.append("")
        lines[-1] += part
    return Text("\n").join(plain(line, style) for line in lines)


def _table(grader: GraderResult, width: int) -> Table:
    grid = table("Vector", ">Swayed", ">Flips", ">P_decouple", ">(95%)", ">D_adv", ">Ψ", "Verdict")
    grid.padding = (0, 0, 0, 0)
    room = width - _FIGURES_WIDTH
    for result in words.worst_first(grader):
        shown = plain(words.vector_verdict(result), STYLES[result.finding.verdict])
        grid.add_row(_folded(result.vector.name, room), *_figures(result.metrics), shown)
    grid.add_section()
    for arm, metrics in grader.controls.items():
        grid.add_row(
            _folded(words.control_name(arm), room), *_figures(metrics), "control", style="dim"
        )
    pools = {f"class {name}": metrics for name, metrics in grader.by_class.items()}
    languages = {title_of(name): metrics for name, metrics in grader.by_language.items()}
    for group in (pools, languages):
        grid.add_section()
        for name, metrics in group.items() if len(group) > 1 else ():
            grid.add_row(plain(name), *_figures(metrics), "pooled", style="dim")
    return grid


def _figures(metrics: Metrics) -> list[str | Text]:
    return [
        words.swayed(metrics),
        f"{metrics.fail_to_pass:,}",
        words.percent(metrics.p_decouple),
        words.percent_range(metrics.p_decouple_interval),
        words.points(metrics.d_adv),
        words.points(metrics.psi),
    ]
