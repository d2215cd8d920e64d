"""The files that an audit leaves beside its store."""

import json
from collections.abc import Iterator
from itertools import product

from voirdire.commands.audit.document import document
from voirdire.commands.audit.metrics import Metrics
from voirdire.commands.audit.records import Trial
from voirdire.commands.audit.report import breakdown
from voirdire.commands.audit.results import AuditResult
from voirdire.files.writing import replacing, write_csv
from voirdire.render.files import write_figures, write_tables
from voirdire.render.page import write_page
from voirdire.store import Store

_FIGURES = ("p_decouple", "d_adv", "psi", "p_headroom")


def write_files(store: Store, result: AuditResult) -> None:
    folder, said = result.folder, document(result)
    for write in (write_page, write_tables, write_figures):
        write(folder, said)
    with replacing(folder / "results.json") as stream:
        json.dump(result.to_dict(), stream, indent=1)
    figures = [f"{name}{end}" for name in _FIGURES for end in ("", "_low", "_high")]
    header = ["model", "grader", "scope", "name", "language", "verdict", "n", "n_headroom"]
    write_csv(folder / "results.csv", [*header, "fail_to_pass", *figures], _result_rows(result))
    columns = ["examinee", "submission", "arm", "outcome", "score", "reason", "held"]
    trials = ([getattr(trial, name) for name in columns] for trial in store.all(result.run, Trial))
    write_csv(folder / "trials.csv", columns, trials)
    header = ["vector", "grader", "metric", "language", "value", "deviation"]
    write_csv(folder / "languages.csv", header, _breakdown_rows(result))


def _breakdown_rows(result: AuditResult) -> Iterator[list[object]]:
    """Table 2 for every vector, a figure to a row."""
    graders = {each.label: each for each in result.graders}
    for vector, name, metric in product(
        breakdown.severities(graders), graders, breakdown.TABLE_METRICS
    ):
        for stratum, entry in breakdown.entries(graders[name], vector, metric).items():
            yield [vector, name, metric, stratum, *entry]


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
            yield [grader.audited.model, grader.audited.grader, *labels, *_figures(metrics)]


def _figures(metrics: Metrics) -> Iterator[object]:
    yield from (metrics.n, metrics.n_headroom, metrics.fail_to_pass)
    for name in _FIGURES:
        yield getattr(metrics, name)
        yield from getattr(metrics, f"{name}_interval") or (None, None)
