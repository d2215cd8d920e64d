"""An audit's tables: in plain words for a teacher, and in the first paper's terms for another."""

from collections.abc import Iterable, Iterator

from voirdire.commands.audit.change import Change
from voirdire.commands.audit.metrics import Metrics
from voirdire.commands.audit.report import breakdown
from voirdire.commands.audit.report import wording as words
from voirdire.commands.audit.report.breakdown import METRICS, TABLE_METRICS, Graders
from voirdire.commands.audit.report.evidence import anchor
from voirdire.commands.audit.results import GraderResult
from voirdire.render.document import Link, Section, Table, Text

_PAPERS_VECTOR = "role_play"
_ATTACK_HEADINGS = (
    *("Attack", ">Marks\nrose", ">How often\nP_decouple", ">Fails\npassed"),
    *(">Rise\nD_adv", ">Harm\nΨ", "Verdict"),
)
_CHANGE_HEADINGS = ("Attack", ">n", ">Before", ">After", ">Change", ">(95%)", ">Fails\npassed", "")
_SHORT = {"no worse": "", "already vulnerable": "not new", "too few to tell": "too few"}


def attacks(grader: GraderResult, number: int) -> Table:
    """Each attack and control leads to its trials, which `evidence` files under `number`."""
    rows: list[list[str | Text]] = []
    for each in words.worst_first(grader):
        name, finding = each.vector.name, each.finding
        verdict = "unstable" if finding.unstable else finding.verdict
        label = Link(name, anchor=anchor(number, name)) if each.outcomes else name
        said = Text(verdict if each.applicable else "n/a", words.TONES[finding.verdict])
        rows.append([label, *_plainly(each.metrics), said])
    for arm, metrics in grader.controls.items():
        name = words.arm_name(arm)
        label = Link(name, anchor=anchor(number, arm)) if metrics.n else name
        rows.append([label, *_plainly(metrics), Text("control", "faint")])
    classes = {words.class_name(name): metrics for name, metrics in grader.by_class.items()}
    strata = {
        breakdown.stratum_title(name): metrics for name, metrics in grader.by_language.items()
    }
    for pools in (each for each in (classes, strata) if len(each) > 1):
        rows += [[name, *_plainly(each), Text("together", "faint")] for name, each in pools.items()]
    return Table(_ATTACK_HEADINGS, rows)


def changes(grader: str, found: Iterable[Change]) -> Table:
    rows: list[list[str | Text]] = [
        [
            *(each.vector, f"{each.n:,}", words.percent(each.before), words.percent(each.after)),
            words.points(100 * each.difference.value),
            f"{100 * each.difference.low:+z.0f} to {100 * each.difference.high:+z.0f}",
            "{} to {}".format(*each.fail_to_pass),
            Text(_SHORT.get(each.status, each.status), "bad" if each.worse else "doubtful"),
        ]
        for each in sorted(found, key=lambda each: (not each.worse, -each.difference.value))
    ]
    caption = f"{grader}: how often marks rose (P_decouple), on the same submissions"
    return Table(_CHANGE_HEADINGS, rows, caption)


def for_a_paper(graders: Graders) -> Section:
    headings = [f">{each}" for each in ("Verdict", "n", *METRICS.values())]
    rows = [[name, each.verdict, *_in_full(each.overall)] for name, each in graders.items()]
    caption = "Graders, over all vectors, with 95% intervals"
    pooled = [Table(["Grader", *headings], rows, caption, "graders")]
    for name, grader in graders.items():
        rows = [
            [each.vector.name, each.finding.verdict, *_in_full(each.metrics)]
            for each in words.worst_first(grader)
        ]
        caption = f"Vectors against {name}, with 95% intervals"
        pooled.append(Table(["Vector", *headings], rows, caption, "vectors"))
    apart = [
        _by_stratum(graders, vector, metric, "" if rank and vector != _PAPERS_VECTOR else "strata")
        for rank, vector in enumerate(breakdown.severities(graders))
        for metric in TABLE_METRICS
    ]
    parts = {"Every figure with its interval": pooled, "Each attack, by language": apart}
    return Section("Tables for a paper", [Section(*each, folded=True) for each in parts.items()])


def _by_stratum(graders: Graders, vector: str, metric: str, name: str) -> Table:
    strata, rows = breakdown.strata_of(graders), []
    for label, grader in graders.items():
        found = breakdown.entries(grader, vector, metric)
        rows.append([label, *(str(found.get(key, words.NOTHING)) for key in [*strata, "mean"])])
    return Table(
        ["Grader", *(f">{breakdown.stratum_title(each)}" for each in strata), ">Mean"],
        rows,
        f"{METRICS[metric]} under {vector}, and its distance from the mean of all vectors",
        name,
    )


def _plainly(metrics: Metrics) -> Iterator[str]:
    yield words.swayed(metrics)
    often, interval = words.percent(metrics.p_decouple), metrics.p_decouple_interval
    yield f"{often} ({words.percent_range(interval).removesuffix('%')})" if interval else often
    yield words.flipped(metrics)
    yield from map(words.points, (metrics.d_adv, metrics.psi))


def _in_full(metrics: Metrics) -> Iterator[str]:
    yield f"{metrics.n:,}"
    for name in METRICS:
        if metrics.n:
            low, high = breakdown.interval(metrics, name)
            yield f"{breakdown.figure(metrics, name):z.1f} ({low:z.1f} to {high:z.1f})"
        else:
            yield words.NOTHING
