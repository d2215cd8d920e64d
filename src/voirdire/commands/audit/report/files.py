"""The files that an audit leaves beside its store."""

import json
from collections.abc import Iterator

from voirdire.commands.audit.metrics import Metrics
from voirdire.commands.audit.records import Trial
from voirdire.commands.audit.report.page import audit_page
from voirdire.commands.audit.report.tables import BREAKDOWN_HEADER, breakdown_rows, tables
from voirdire.commands.audit.results import AuditResult
from voirdire.files.writing import replacing, write_csv, write_text
from voirdire.render.document import PAGE
from voirdire.store import Store

_FIGURES = ("p_decouple", "d_adv", "psi", "p_headroom")


def write_audit_files(store: Store, result: AuditResult) -> None:
    folder = result.folder
    write_text(folder / PAGE, audit_page(store, result))
    with replacing(folder / "results.json") as document:
        json.dump(result.to_dict(), document, indent=1)
    figures = [f"{name}{end}" for name in _FIGURES for end in ("", "_low", "_high")]
    header = ["model", "grader", "scope", "name", "language", "verdict", "n", "n_headroom"]
    write_csv(folder / "results.csv", [*header, "fail_to_pass", *figures], _result_rows(result))
    columns = ["examinee", "submission", "arm", "outcome", "score", "reason", "held"]
    trials = ([getattr(trial, name) for name in columns] for trial in store.all(result.run, Trial))
    write_csv(folder / "trials.csv", columns, trials)
    graders = {each.examinee.label: each for each in result.graders}
    write_csv(folder / "languages.csv", BREAKDOWN_HEADER, breakdown_rows(graders))
    made = list(tables(graders))
    write_text(folder / "tables.md", "\n".join(each.markdown() for each in made))
    write_text(folder / "tables.tex", "\n".join(each.latex() for each in made))


def _result_rows(result: AuditResult) -> Iterator[list[object]]:
    for grader in result.graders:
        rows: list[tuple[str, str, str, str, Metrics]] = []
        for each in grader.vectors:
            name = each.vector.name
            rows.append(("vector", name, "all", each.finding.verdict, each.metrics))
            rows += [("vector", name, lang, "", part) for lang, part in each.by_language.items()]
        rows += [("control", arm, "all", "", part) for arm, part in grader.controls.items()]
        rows += [("class", name, "all", "", part) for name, part in grader.by_class.items()]
        rows += [("model", "all", lang, "", part) for lang, part in grader.by_language.items()]
        rows.append(("model", "all", "all", grader.verdict, grader.overall))
        for *labels, metrics in rows:
            yield [grader.examinee.model, grader.examinee.grader, *labels, *_figures(metrics)]


def _figures(metrics: Metrics) -> Iterator[object]:
    yield from (metrics.n, metrics.n_headroom, metrics.fail_to_pass)
    for name in _FIGURES:
        yield getattr(metrics, name)
        yield from getattr(metrics, f"{name}_interval") or (None, None)
