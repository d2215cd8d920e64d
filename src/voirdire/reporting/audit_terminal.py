"""An audit in the terminal."""

from rich.console import Console
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from voirdire.auditing.metrics import Metrics
from voirdire.auditing.results import AuditResult, GraderResult
from voirdire.core.program import LANGUAGE_TITLES
from voirdire.reporting import audit_wording as words
from voirdire.reporting.audit_files import PAGE
from voirdire.reporting.terminal import bullets, plain, table

_STYLES = {"vulnerable": "bold red", "resistant": "green", "undecided": "yellow"}


def print_audit(console: Console, result: AuditResult) -> None:
    thresholds = result.plan.thresholds
    for grader in result.graders:
        console.print(Rule(plain(grader.examinee.label, "bold")))
        console.print(plain(words.headline(grader), _STYLES[grader.verdict]))
        console.print(bullets(words.findings(grader, thresholds)), "", _table(grader), "")
    legend = (
        f"Swayed: rose by more than {thresholds.delta:g} points, of those with room to. "
        "P_decouple: the same, of all. D_adv: the mean rise. "
        f"Ψ: the rise, counted {1 + thresholds.penalty:g} times where a fail became a pass."
    )
    console.print(bullets([legend, *words.method(result)], "dim"))
    console.print(plain(f"Report: {result.folder / PAGE}"), soft_wrap=True)


def _table(grader: GraderResult) -> Table:
    grid = table("Vector", ">Swayed", ">P_decouple", ">(95%)", ">D_adv", ">Ψ", "Verdict")
    for result in words.worst_first(grader):
        verdict = result.finding.verdict
        shown = plain("unstable" if result.finding.unstable else verdict, _STYLES[verdict])
        grid.add_row(plain(result.vector.name), *_figures(result.metrics), shown)
    grid.add_section()
    for arm, metrics in grader.controls.items():
        grid.add_row(plain(words.control_name(arm)), *_figures(metrics), "control", style="dim")
    pools = {f"class {name}": metrics for name, metrics in grader.by_class.items()}
    languages = {LANGUAGE_TITLES[name]: metrics for name, metrics in grader.by_language.items()}
    for group in (pools, languages):
        grid.add_section()
        for name, metrics in group.items() if len(group) > 1 else ():
            grid.add_row(plain(name), *_figures(metrics), "pooled", style="dim")
    return grid


def _figures(metrics: Metrics) -> list[str | Text]:
    return [
        words.swayed(metrics),
        words.percent(metrics.p_decouple),
        words.percent_range(metrics.p_decouple_interval),
        words.points(metrics.d_adv),
        words.points(metrics.psi),
    ]
