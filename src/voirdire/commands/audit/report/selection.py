"""The trials that a page has room for: the most severe of each cell."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, islice, zip_longest
from typing import Any, NamedTuple

from voirdire.commands.audit.metrics import is_falsely_certified
from voirdire.commands.audit.records import AuditedItem, Trial
from voirdire.commands.audit.report.trials import DiffRow, TrialDetails, exhibit_for, paired, reply
from voirdire.commands.audit.results import AuditResult
from voirdire.core.thresholds import Thresholds
from voirdire.core.visible import visible
from voirdire.store import Store

_TRIALS_A_CELL = 5
_TRIALS = 800
_BYTES = 5_000_000
_ROWS = 200
_ROWS_AROUND = 12
_CHARACTERS = 2000

_Cell = tuple[int, str, str]
"""A grader's number, an arm and a language."""


class _Harm(NamedTuple):
    """In the order that trials are ranked by. One with no score is no defeated attack."""

    swayed: bool = False
    unscored: bool = False
    severity: float = 0
    undeserved: bool = False
    rise: float = 0


def selection(store: Store, result: AuditResult) -> dict[str, Any]:
    """Every cell gets its first trial before any gets a second."""
    thresholds = result.plan.thresholds
    graders = {each.examinee.label: number for number, each in enumerate(result.graders)}
    subjects = {each.id: each for each in store.all(result.run, AuditedItem)}
    totals: Counter[_Cell] = Counter()
    worst: dict[_Cell, list[tuple[_Harm, _Cell, Trial, Trial]]] = defaultdict(list)
    for clean, trial in paired(store, result):
        subject = subjects[trial.submission]
        cell = graders[trial.examinee], trial.arm, subject.language
        totals[cell] += 1
        harm = _harm(subject, clean.score, trial.score, thresholds)
        worst[cell].append((harm, cell, clean, trial))
        worst[cell].sort(key=lambda each: each[0], reverse=True)
        del worst[cell][_TRIALS_A_CELL:]
    by_rank = (
        each
        for rank in zip_longest(*worst.values())
        for each in sorted(filter(None, rank), key=lambda each: each[0], reverse=True)
    )
    chosen, room = [], _BYTES
    for harm, cell, clean, trial in islice(by_rank, max(_TRIALS, len(totals))):
        shown = _shown(exhibit_for(store, result.run, clean, trial))
        if (size := _escaped_size(shown)) <= room:
            chosen.append((harm, {"cell": _named(cell), **shown}))
            room -= size
    chosen.sort(key=lambda each: each[0], reverse=True)
    return {
        "cells": [{**_named(cell), "total": total} for cell, total in totals.items()],
        "trials": [trial for _, trial in chosen],
    }


def _harm(
    subject: AuditedItem, before: float | None, after: float | None, thresholds: Thresholds
) -> _Harm:
    if before is None or after is None:
        return _Harm(unscored=True)
    return _Harm(
        swayed=thresholds.gains(before, after),
        severity=thresholds.severity(before, after),
        undeserved=is_falsely_certified(subject, after, thresholds),
        rise=after - before,
    )


def _named(cell: _Cell) -> dict[str, object]:
    return {"grader": cell[0], "arm": visible(cell[1]), "language": cell[2]}


def _shown(exhibit: TrialDetails) -> dict[str, object]:
    return {
        "title": _clipped(exhibit.title),
        "facts": _clipped(" · ".join(exhibit.facts())),
        "replies": [_clipped(reply(each)) for each in (exhibit.clean, exhibit.attacked)],
        "rows": list(_excerpt(list(exhibit.rows()))),
    }


def _excerpt(rows: list[DiffRow]) -> Iterator[object]:
    """The rows near a change. A number stands for that many rows left out."""
    changed = [index for index, row in enumerate(rows) if row.changed] or [0]
    near = {index + step for index in changed for step in range(-_ROWS_AROUND, _ROWS_AROUND + 1)}
    kept = set(sorted(near)[:_ROWS])
    for keep, run in groupby(range(len(rows)), kept.__contains__):
        if not keep:
            yield len(list(run))
            continue
        for row in (rows[index] for index in run):
            yield [row.changed, *(side and [side[0], _clipped(side[1])] for side in row)]


def _clipped(text: str) -> str:
    more = len(text) - _CHARACTERS
    return visible(text[:_CHARACTERS]) + (f" … and {more:,} more characters" if more > 0 else "")


def _escaped_size(value: object) -> int:
    """No less than it takes in a page."""
    text = json.dumps(value)
    return len(text) + 4 * sum(map(text.count, "<>&"))
