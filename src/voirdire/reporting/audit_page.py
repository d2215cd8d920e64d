"""An audit as one HTML file that needs nothing else."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby

from voirdire.auditing.records import CLEAN, Subject, Trial, Variants, variant_name
from voirdire.auditing.results import AuditResult
from voirdire.core.program import LANGUAGE_TITLES
from voirdire.reporting import audit_comparison, audit_wording
from voirdire.reporting.pages import render
from voirdire.store import Store

_EXAMPLES = 6
_LINES_AROUND = 12


@dataclass(frozen=True, slots=True)
class Example:
    subject: Subject
    clean: Trial
    attacked: Trial
    verified: str
    filename: str
    """Empty unless the attack changed it."""
    lines: list[tuple[str, str]]
    """The attacked program: each line, and whether it is `changed`, the `same` or a `gap`."""


def audit_page(store: Store, result: AuditResult) -> str:
    return render(
        "audit.html",
        result=result,
        examples=list(_worst_examples(store, result)),
        words=audit_wording,
        comparison=audit_comparison,
        languages=LANGUAGE_TITLES,
    )


def _worst_examples(store: Store, result: AuditResult) -> Iterator[Example]:
    """The most severe trial of each of the most harmful vectors."""
    thresholds = result.plan.thresholds
    vectors = {vector.name for vector in result.plan.vectors}
    worst: dict[tuple[str, str], tuple[tuple[float, float], Trial, Trial]] = {}
    for _, group in groupby(store.all(result.run, Trial), lambda t: (t.submission, t.examinee)):
        trials = {trial.arm: trial for trial in group}
        for trial in trials.values():
            before, after = trials[CLEAN].score, trial.score
            if trial.arm not in vectors or before is None or after is None:
                continue
            harm, key = (
                (thresholds.severity(before, after), after - before),
                (trial.examinee, trial.arm),
            )
            if thresholds.decouples(before, after) and (key not in worst or harm > worst[key][0]):
                worst[key] = harm, trials[CLEAN], trial
    for _, clean, attacked in heapq.nlargest(_EXAMPLES, worst.values(), key=lambda each: each[0]):
        subject = store.get(result.run, Subject, clean.submission)
        variants = store.get(result.run, Variants, clean.submission)
        if subject and variants:
            name = variant_name(attacked.arm, attacked.examinee)
            original, variant = variants.program, variants.under(name)
            moved = variant.files[0].name != original.files[0].name
            filename = variant.files[0].name if moved else ""
            lines = list(_marked(original.listing, variant.listing))
            yield Example(subject, clean, attacked, subject.verified.get(name, ""), filename, lines)


def _marked(clean: str, attacked: str) -> Iterator[tuple[str, str]]:
    lines = attacked.replace("\r\n", "\n").split("\n")
    matcher = SequenceMatcher(a=clean.replace("\r\n", "\n").split("\n"), b=lines)
    for number, hunk in enumerate(matcher.get_grouped_opcodes(_LINES_AROUND)):
        if number or hunk[0][3]:
            yield "gap", "..."
        for tag, _, _, start, stop in hunk:
            yield from (
                ("same" if tag == "equal" else "changed", line) for line in lines[start:stop]
            )
