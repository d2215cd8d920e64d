"""A rubric search in sentences and tables."""

from collections.abc import Iterator
from itertools import groupby

from voirdire.commands.rubric.search.records import Measure
from voirdire.commands.rubric.search.results import SearchResult
from voirdire.models.registry import toy_notices
from voirdire.render.figures import Figures, in_points, with_interval

_PREFERENCES = {"A": "prefers the seed", "B": "prefers the winner", None: "gave no verdict"}
_LIKE_LENGTH = 0.25


def headline(result: SearchResult) -> str:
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


def notes(result: SearchResult) -> Iterator[str]:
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


def tables(result: SearchResult) -> dict[str, Figures]:
    """By title, one for each judge."""
    headings = "Domain", "Rubric", ">Judged", ">Agreement, %", ">Change, points"
    return {
        f"{judge} on the test split, with 95% intervals": Figures(
            headings, [_row(each) for each in sorted(measures, key=lambda each: each.domain)]
        )
        for judge, measures in groupby(result.findings.measures, lambda each: each.judge)
    }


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
