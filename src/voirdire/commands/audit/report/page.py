"""An audit, or several side by side, as one HTML file that needs nothing else."""

import html
import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise

from markupsafe import Markup

from voirdire.commands.audit.comparison import AuditComparison
from voirdire.commands.audit.report import advice as audit_advice
from voirdire.commands.audit.report import breakdown as audit_breakdown
from voirdire.commands.audit.report import comparison as audit_comparison
from voirdire.commands.audit.report import coverage as audit_coverage
from voirdire.commands.audit.report import wording as audit_wording
from voirdire.commands.audit.report.charts import Figure
from voirdire.commands.audit.report.figures import figures, small_against_large
from voirdire.commands.audit.report.selection import selection
from voirdire.commands.audit.report.trials import paired
from voirdire.commands.audit.results import AuditResult
from voirdire.languages import LANGUAGES
from voirdire.render.page import render
from voirdire.store import Store


def audit_page(store: Store, result: AuditResult) -> str:
    graders = dict(zip(audit_comparison.headings(result.graders), result.graders, strict=True))
    return _render(
        "audit.html",
        [*figures(graders), small_against_large(result.plan, paired(store, result))],
        result=result,
        graders=graders,
        evidence=_as_data(selection(store, result)),
    )


def comparison_page(results: Sequence[AuditResult], changes: Sequence[AuditComparison]) -> str:
    """`changes` holds those from each run to the next."""
    runs = {f"{number}. {each.folder.name}": each for number, each in enumerate(results, 1)}
    owners, everyone = zip(*((n, g) for n, r in runs.items() for g in r.graders), strict=True)
    names = map("{}: {}".format, owners, audit_comparison.headings(everyone), strict=True)
    graders = dict(zip(names, everyone, strict=True))
    return _render(
        "audit_runs.html",
        figures(graders),
        runs=runs,
        graders=graders,
        steps=list(zip(pairwise(runs), changes, strict=True)),
        same_thresholds=len({each.plan.thresholds for each in results}) == 1,
    )


def _render(template: str, drawn: list[Figure], **values: object) -> str:
    return render(
        template,
        figures=drawn,
        charts=_as_data([list(each.views.values()) for each in drawn if each.views]),
        plotly=_plotly() if any(each.views for each in drawn) else "",
        words=audit_wording,
        advice=audit_advice,
        breakdown=audit_breakdown,
        comparison=audit_comparison,
        coverage=audit_coverage,
        languages={name: each.title for name, each in LANGUAGES.items()},
        **values,
    )


def _as_data(value: object) -> Markup:
    """JSON as an element's text. Quotes need no escape there, which saves much room."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return Markup(html.escape(text, quote=False))


@cache
def _plotly() -> Markup:
    return Markup(files("plotly").joinpath("package_data/plotly.min.js").read_text("utf-8"))
