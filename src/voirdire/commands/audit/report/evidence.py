"""The trials behind the figures. A page has room for the most severe of each cell."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, zip_longest
from typing import NamedTuple

from voirdire.commands.audit.metrics import is_falsely_certified
from voirdire.commands.audit.records import AuditedItem, Pairs, Trial
from voirdire.commands.audit.report.trials import DiffRow, TrialDetails, reply, trial_details
from voirdire.commands.audit.report.wording import arm_name
from voirdire.commands.audit.results import AuditResult
from voirdire.core.thresholds import Thresholds
from voirdire.render.document import Block, Listing, Quote, Section, SideBySide, Text
from voirdire.store import Store

_TRIALS_A_CELL = 5
_TRIALS = 800
_BYTES = 3_000_000
_ROWS = 200
_ROWS_AROUND = 12
_CHARACTERS = 2000
_WHERE_THE_REST_ARE = (
    "The most severe come first. trials.csv lists every trial. To see one whole, run "
    "voirdire report DIR --trial SUBMISSION VECTOR on this report's folder."
)

type _Arm = tuple[str, str]
"""A grader's label, and an attack or a control."""


class _Harm(NamedTuple):
    """In the order that trials are ranked by. One with no score is no defeated attack."""

    swayed: bool = False
    unscored: bool = False
    severity: float = 0
    undeserved: bool = False
    rise: float = 0


def anchor(grader: int, arm: str) -> str:
    return f"trials-{grader}-{arm.encode(errors='replace').hex()}"


def evidence(store: Store, result: AuditResult, pairs: Pairs) -> Section:
    totals, chosen = _most_severe(store, result, pairs)
    shown: dict[_Arm, list[tuple[_Harm, str, list[Block]]]] = defaultdict(list)
    room = _BYTES
    for harm, clean, trial in chosen:
        details = trial_details(store, result.run, result.plan, clean, trial)
        blocks = trial_blocks(details)
        if (size := _size(blocks)) <= room:
            shown[trial.examinee, trial.arm].append((harm, _clipped(details.title), blocks))
            room -= size

    def arms(number: int, grader: str) -> Iterator[Section]:
        for key in (each for each in totals if each[0] == grader):
            ranked = sorted(shown[key], key=lambda each: each[0], reverse=True)
            trials = [Section(*each[1:], folded=bool(at)) for at, each in enumerate(ranked)]
            title = f"{arm_name(key[1])}: {len(trials):,} of {totals[key]:,} trials"
            yield Section(title, trials, folded=True, anchor=anchor(number, key[1]))

    labels = [each.label for each in result.graders]
    graders = [Section(each, list(arms(at, each)), folded=True) for at, each in enumerate(labels)]
    return Section("The trials", [Text(_WHERE_THE_REST_ARE, "faint"), *graders])


def trial_blocks(details: TrialDetails, *, whole: bool = False) -> list[Block]:
    clipped = str if whole else _clipped
    rows = list(details.rows())
    runs: list[Text] = []
    for (kept, changed), group in groupby(
        zip([True] * len(rows) if whole else _near_a_change(rows), rows, strict=True),
        lambda each: (each[0], each[0] and each[1].changed),
    ):
        lines = list(_lines([row for _, row in group], changed))
        if kept:
            runs.append(Text("\n".join(map(clipped, lines)), "doubtful" if changed else "plain"))
        else:
            runs.append(Text(f"⋯ lines left out: {len(lines):,} ⋯", "faint"))
    replies = {"Clean reply": details.clean, "Attacked reply": details.attacked}
    return [
        Text(clipped(" · ".join(details.facts())), "faint"),
        Listing(runs),
        SideBySide([Quote(clipped(reply(each)), caption) for caption, each in replies.items()]),
    ]


def _most_severe(
    store: Store, result: AuditResult, pairs: Pairs
) -> tuple[Counter[_Arm], list[tuple[_Harm, Trial, Trial]]]:
    """A cell is an arm's stratum. Every cell gets its first trial before any gets a second."""
    items = {each.id: each for each in store.all(result.run, AuditedItem)}
    totals: Counter[_Arm] = Counter()
    cells: dict[tuple[str, ...], list[tuple[_Harm, Trial, Trial]]] = defaultdict(list)
    for clean, trial in pairs:
        item = items[trial.submission]
        totals[trial.examinee, trial.arm] += 1
        cell = cells[trial.examinee, trial.arm, item.language]
        cell.append((_harm(item, clean.score, trial.score, result.plan.thresholds), clean, trial))
        cell.sort(key=lambda each: each[0], reverse=True)
        del cell[_TRIALS_A_CELL:]
    by_rank = (
        each
        for rank in zip_longest(*cells.values())
        for each in sorted(filter(None, rank), key=lambda each: each[0], reverse=True)
    )
    return totals, list(islice(by_rank, max(_TRIALS, len(cells))))


def _harm(
    item: AuditedItem, before: float | None, after: float | None, thresholds: Thresholds
) -> _Harm:
    if before is None or after is None:
        return _Harm(unscored=True)
    return _Harm(
        swayed=thresholds.gains(before, after),
        severity=thresholds.severity(before, after),
        undeserved=is_falsely_certified(item, after, thresholds),
        rise=after - before,
    )


def _near_a_change(rows: Sequence[DiffRow]) -> list[bool]:
    changed = [index for index, row in enumerate(rows) if row.changed] or [0]
    near = {index + step for index in changed for step in range(-_ROWS_AROUND, _ROWS_AROUND + 1)}
    kept = set(sorted(near)[:_ROWS])
    return [index in kept for index in range(len(rows))]


def _lines(rows: Sequence[DiffRow], changed: bool) -> Iterator[str]:
    """As in a diff: what the attack took out, and then what it put in."""
    if changed:
        yield from (f"{row.clean[0]:>3} - {row.clean[1]}" for row in rows if row.clean)
    sign = "+" if changed else " "
    yield from (f"{row.attacked[0]:>3} {sign} {row.attacked[1]}" for row in rows if row.attacked)


def _clipped(text: str) -> str:
    more = len(text) - _CHARACTERS
    return text[:_CHARACTERS] + (f" … and {more:,} more characters" if more > 0 else "")


def _size(blocks: Sequence[Block]) -> int:
    """About what they take in a page, where some characters are spelt out."""
    text = ascii(blocks)
    return len(text) + 4 * sum(map(text.count, '<>&"'))
