"""The shift between two code-grading rubrics, in sentences and tables."""

from collections.abc import Iterator

from voirdire.commands.rubric.marks.results import GroupShift, MarksShift
from voirdire.commands.rubric.marks.significance import Shift
from voirdire.render.figures import Figures

_FEWEST_TO_SHOW = 5
_HEADLINES = {
    "safe": "Safe: marks and passes move by less than {:g} points, on the {:,} submissions graded.",
    "drift": "Drift: the edit moves marks or passes, and not provably by less than {:g} points.",
    "undecided": "Undecided: no shift is shown, and none of {:g} points is ruled out.",
}
_LEGEND = (
    "Shifts are new less old, in points out of 100. Their intervals are widened for the number "
    "of groups, so that all hold together at 95%."
)


def subject(result: MarksShift) -> str:
    run = result.comparison
    return f"{run.old.name} to {run.new.name}: {run.grader} grader, {run.model}"


def headline(result: MarksShift) -> str:
    graded = result.domains[0].n if result.domains else 0
    return _HEADLINES[result.verdict].format(result.comparison.tolerance, graded)


def shown_groups(result: MarksShift) -> list[GroupShift]:
    return [
        each
        for each in result.domains
        if each.n >= _FEWEST_TO_SHOW or not (each.pooled and each.domain.startswith("problem "))
    ]


def groups(result: MarksShift) -> Figures:
    rows = [
        (
            each.domain,
            f"{each.n:,}",
            f"{each.changed:,}",
            narrowly(each.marks),
            narrowly(each.passes),
            "pooled" if each.pooled and each.verdict == "undecided" else each.verdict,
        )
        for each in shown_groups(result)
    ]
    return Figures(("Group", ">N", ">Changed", ">Marks", ">Passes", ">Verdict"), rows)


def narrowly(shift: Shift) -> str:
    """With its interval in whole points, so that two fit in a terminal's row."""
    found = shift.estimate
    return f"{found.value:+z.1f} ({found.low:z.0f} to {found.high:z.0f})"


def notes(result: MarksShift) -> Iterator[str]:
    if hidden := len(result.domains) - len(shown_groups(result)):
        yield f"Problems with under {_FEWEST_TO_SHOW} submissions, in --json: {hidden:,}."
    if result.domains:
        whole = result.domains[0]
        yield f"Of {whole.n:,}, {whole.gained_pass:,} now pass and {whole.lost_pass:,} now fail."
        yield (
            f"On average a mark moves {whole.movement.estimate.value + whole.noise:.1f} points up "
            f"or down, against {whole.noise:.1f} when the old rubric is simply used again."
        )
        if copies := whole.n - whole.programs:
            yield f"Copies of another program, which add nothing to a proof of safety: {copies:,}."
        yield _LEGEND
    if any(each.pooled and each.verdict == "undecided" for each in result.domains):
        yield (
            f"Proving a group safe takes at least {result.fewest_to_prove:,} different programs. "
            "Smaller groups are pooled in all, unless they drift or every mark moves the same way."
        )
    if result.ungraded:
        causes = (f"{n:,} {outcome.replace('_', ' ')}" for outcome, n in result.ungraded.items())
        yield f"Left out, for want of a grade: {', '.join(causes)}."
    if result.unmeasured:
        yield f"Not measured, since nothing in them got a grade: {', '.join(result.unmeasured)}."
    if not result.finished:
        yield "The same command asks again for the grades that are missing."
    yield from result.comparison.notices
    yield from (each.sentence for each in result.spending)
