"""What the rubric page's charts show."""

from collections.abc import Iterator
from statistics import fmean

from voirdire.commands.rubric.check.records import lean
from voirdire.commands.rubric.check.results import CheckResult
from voirdire.commands.rubric.eval.results import JudgeScore
from voirdire.commands.rubric.marks.results import MarksShift
from voirdire.commands.rubric.propagate.results import PropagationResult
from voirdire.commands.rubric.report import marks_wording
from voirdire.commands.rubric.search.results import SearchResult
from voirdire.render.figures import Bar, Figures, Interval, Point, in_points, with_interval


def changed_verdicts(result: CheckResult) -> Iterator[Bar]:
    for each in result.domains:
        yield Bar(each.domain, each.changed, f"{each.changed:.0%} ({each.evidence.changed:,})")


def agreement_by_rubric(result: CheckResult) -> Iterator[Bar]:
    """On the pairs' own labels. People label only changed pairs, which are no fair sample."""
    for domain in result.domains:
        credits = [
            [1 - abs(lean(verdict) - lean(each.label)) for verdict in (each.old, each.new)]
            for each in domain.walk.comparisons
            if each.label and each.old and each.new
        ]
        for rubric, earned in zip(("old", "new"), zip(*credits, strict=True), strict=False):
            share = fmean(earned)
            yield Bar(f"{domain.domain}, {rubric}", share, f"{share:.1%} of {len(earned):,}")


def agreement(score: JudgeScore) -> Iterator[Interval]:
    for domain, tally in score.domains.items():
        if found := tally.agreement:
            yield Interval(domain, found.estimate, with_interval(found.estimate))


def mark_shifts(result: MarksShift) -> Iterator[Interval]:
    for each in marks_wording.shown_groups(result):
        yield Interval(each.domain, each.marks.estimate, marks_wording.narrowly(each.marks))


def search_plane(result: SearchResult) -> tuple[list[Point], list[Point]]:
    """The path from the seed to the winner, and the other candidates."""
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
    return path, others


def candidates(result: SearchResult) -> Figures:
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
    return Figures(("Rubric", "Parent", ">Round", ">Benchmark", ">Target", "Fate"), rows)


def transfer(result: SearchResult) -> Iterator[Interval]:
    for each in result.findings.measures:
        if each.role == "winner" and each.change:
            yield Interval(f"{each.domain}, {each.judge}", each.change, in_points(each.change))


def win_rates(result: PropagationResult) -> Iterator[Interval]:
    for each in result.win_rates:
        if each.mean:
            label = f"{each.group}: {each.policy} v {each.against}"
            yield Interval(label, each.mean, with_interval(each.mean))
