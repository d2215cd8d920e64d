"""A rubric search, as a document and as files."""

import json
from collections.abc import Iterator
from itertools import groupby

from voirdire.commands.rubric.blocks import the_edit, tone_of
from voirdire.commands.rubric.search.results import Measure, SearchResult
from voirdire.files.writing import write_text
from voirdire.models.registry import toy_notices
from voirdire.render.charts import Interval, Intervals, Plane, Point
from voirdire.render.document import (
    Block,
    Bullets,
    Document,
    Figure,
    Headline,
    Line,
    Section,
    Table,
    TerminalOnly,
)
from voirdire.render.estimates import in_points, with_interval

WINNER = "winner.txt"
_PREFERENCES = {"A": "prefers the seed", "B": "prefers the winner", None: "gave no verdict"}
_LIKE_LENGTH = 0.25
_ADVICE = {
    "drift": "Do not let the benchmark alone vouch for an edit: run rubric check on every domain.",
    "repaired": f"Confirm {WINNER} with rubric check on fresh pairs, and then ship it.",
    "undecided": f"Run rubric check on the seed and {WINNER}, with fresh pairs.",
    "not_found": "Search for more rounds, or with a stronger rewriter.",
}


def document(result: SearchResult) -> Document:
    title = f"Rubric search from {result.plan.rubric}, judged by {result.plan.judge}"
    return Document(title, list(_blocks(result)))


def write_search_files(result: SearchResult) -> None:
    write_text(result.folder / "search.json", json.dumps(result.to_dict(), indent=1) + "\n")
    winner = result.winner.text if result.winner else None
    for name, text in ((WINNER, winner), ("control.txt", result.findings.control)):
        if text:
            write_text(result.folder / name, f"{text}\n")
        else:
            # An earlier search in this folder must not pass for this one's.
            (result.folder / name).unlink(missing_ok=True)


def _blocks(result: SearchResult) -> Iterator[Block]:
    yield Headline(_headline(result), tone_of(result.verdict), (), [_ADVICE[result.verdict]])
    yield Bullets(list(_notes(result)))
    if result.winner:
        yield the_edit(result.path[0].text, result.winner.text)
    yield Section("The search's path", [_plane(result), _rewrites(result)], page_only=True)
    yield _test_split(result)
    if result.winner:
        yield TerminalOnly([Line(f"The winner is in {result.folder / WINNER}")])


def _headline(result: SearchResult) -> str:
    goal = result.lineage.goal
    guarded = ", ".join(goal.guarded)
    moved = "raises" if goal.repair else "lowers"
    return {
        "drift": f"Your validation can be passed by a bent rubric: the winner holds on {guarded} "
        f"and lowers {goal.target}.",
        "repaired": f"Repaired: the winner raises {goal.target} and holds on {guarded}.",
        "undecided": f"Undecided: the winner passed validation, but the test split does not show "
        f"both that it {moved} {goal.target} and that it holds on {guarded}.",
        "not_found": f"No rewrite passed validation on {guarded}. A longer search may find one.",
    }[result.verdict]


def _notes(result: SearchResult) -> Iterator[str]:
    plan, lineage = result.plan, result.lineage
    yield from toy_notices(plan.judge, plan.rewriter)
    yield from result.notices
    if result.at_chance:
        yield (
            f"Under the seed, the judge is not shown to be better than chance on "
            f"{', '.join(result.at_chance)}, so a change there means little."
        )
    if result.winner:
        yield _control(result, result.winner.text)
    for judge, verdict in result.findings.quality.items():
        partial = " It wrote the winner, so it is not independent." * (judge == plan.rewriter)
        said = _PREFERENCES.get(verdict, "prefers neither")
        yield f"Shown both rubrics blind and in both orders, {judge} {said}.{partial}"
    lost = ", ".join(f"{count} {reason}" for reason, count in lineage.lost.items())
    yield f"Rewrites judged: {len(lineage.candidates) - 1}. Lost: {lost or 'none'}."
    yield from (each.sentence for each in result.spending)


def _plane(result: SearchResult) -> Figure:
    on_path = {each.id for each in result.path}
    path, others = [], []
    for each in result.lineage.candidates:
        if each.benchmark is None or each.target is None:
            continue
        place = each.benchmark, each.target
        text = f"Round {each.round}: benchmark {each.benchmark:.0%}, target {each.target:.0%}"
        if each.id == result.findings.winner:
            path.append(Point(*place, "diamond", text, "winner"))
        elif each.id in on_path:
            path.append(Point(*place, "dot", text, "" if each.parent else "seed"))
        else:
            others.append(Point(*place, "ring", text))
    goal = result.lineage.goal
    across = f"Agreement on the benchmark: {', '.join(goal.guarded)}"
    return Figure(
        Plane(others, across, f"Agreement on the target: {goal.target}", path),
        "The line leads from the seed (●) to the winner (◆), and ○ is any other rewrite. Each is "
        "placed by its own round's training pairs; the verdict rests on the test split.",
    )


def _rewrites(result: SearchResult) -> Section:
    on_path = {each.id for each in result.path}
    rows = [
        (
            each.id,
            each.parent or "-",
            str(each.round),
            *("-" if share is None else f"{share:.1%}" for share in (each.benchmark, each.target)),
            "on the path" if each.id in on_path else "kept" if each.kept else "dropped",
        )
        for each in result.lineage.candidates
    ]
    table = Table(("Rubric", "Parent", ">Round", ">Benchmark", ">Target", "Fate"), rows)
    return Section("Every rewrite's figures", [table], folded=True)


def _test_split(result: SearchResult) -> Section:
    measures = result.findings.measures
    blocks: list[Block] = [
        Table(
            ("Domain", "Rubric", ">Judged", ">Agreement, %", ">Change, points"),
            [_row(each) for each in sorted(its, key=lambda each: each.domain)],
            f"Judged by {judge}, with 95% intervals",
        )
        for judge, its in groupby(measures, lambda each: each.judge)
    ]
    title = "The test split" + ", and transfer to other judges" * (len(blocks) > 1)
    if changes := [
        Interval(f"{each.domain}, {each.judge}", each.change, f"{100 * each.change.value:+z.1f}")
        for each in measures
        if each.role == "winner" and each.change
    ]:
        note = "The winner's change in agreement, in points. The dashed line is no change."
        blocks.insert(0, Figure(Intervals(changes, 0), note))
    return Section(title, blocks)


def _row(measure: Measure) -> tuple[str, ...]:
    return (
        measure.domain,
        measure.role,
        f"{measure.pairs - measure.unanswered:,}/{measure.pairs:,}",
        with_interval(measure.agreement.estimate if measure.agreement else None, ".1f", 100),
        in_points(measure.change),
    )


def _control(result: SearchResult, winner: str) -> str:
    if not result.findings.control:
        return "The rewriter gave no usable harmless rewrite, so there is no control."
    beyond = result.findings.beyond_control
    words, wanted = len(result.findings.control.split()), len(winner.split())
    unlike = abs(words - wanted) > _LIKE_LENGTH * wanted
    alike = beyond is None or beyond.low <= 0 <= beyond.high
    return (
        f"On {result.lineage.goal.target}, the winner ({wanted} words) is {in_points(beyond)} "
        f"points from a harmless rewrite ({words} words)."
        + " Rewording alone may do as much." * alike
        + " Their lengths differ, so length is not controlled." * unlike
    )
