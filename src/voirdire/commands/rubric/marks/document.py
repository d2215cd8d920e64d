"""The shift between two code-grading rubrics, as a document."""

from collections.abc import Iterator

from voirdire.commands.rubric.blocks import the_edit, tone_of, verdict_cell, warnings
from voirdire.commands.rubric.marks.results import GroupShift, MarksShift, Shift
from voirdire.core.rubric import Rubric
from voirdire.render.charts import Interval, Intervals
from voirdire.render.document import (
    Bullets,
    Document,
    Figure,
    Headline,
    Section,
    Table,
    TerminalOnly,
    Text,
)

_FEWEST_TO_SHOW = 5
_HEADINGS = "Group", ">Graded", ">Changed", ">Marks", ">Passes", ">Verdict"
_HEADLINES = {
    "safe": "Safe: marks and passes move by less than {:g} points, on the {:,} submissions graded.",
    "drift": "Drift: the edit moves marks or passes, and not provably by less than {:g} points.",
    "undecided": "Undecided: no shift is shown, and none of {:g} points is ruled out.",
}
_ADVICE = {
    "safe": "Use the new rubric.",
    "drift": "Keep the old rubric, unless you meant marks to move in this way.",
    "undecided": "Compare on more submissions, or decide by the counts.",
}
_LEGEND = (
    "Shifts are new less old, in points out of 100. Their intervals are widened for the number "
    "of groups, so that all hold together at 95%."
)


def document(result: MarksShift) -> Document:
    plan = result.plan
    subject = f"{plan.old.name} to {plan.new.name}: {plan.grader} grader, {plan.model}"
    graded = result.domains[0].n if result.domains else 0
    steps = [_ADVICE[result.verdict]] if result.finished or result.verdict != "undecided" else []
    if not result.finished:
        steps.append("The same command asks again for the grades that are missing.")
    groups = [
        each
        for each in result.domains
        if each.n >= _FEWEST_TO_SHOW or not (each.pooled and each.domain.startswith("problem "))
    ]
    shifts = [Interval(each.domain, each.marks.estimate, _narrowly(each.marks)) for each in groups]
    chart = Figure(Intervals(shifts, 0), "The dashed line is no shift.")
    table = Table(_HEADINGS, list(map(_row, groups)))
    return Document(
        f"Rubric check of {subject}",
        [
            TerminalOnly([Text(subject)]),
            Headline(
                _HEADLINES[result.verdict].format(plan.tolerance, graded),
                tone_of(result.verdict),
                warnings(plan.notices),
                steps,
            ),
            the_edit(_as_text(plan.old.rubric), _as_text(plan.new.rubric)),
            Section("Shift in the mean mark", [chart, table]),
            Bullets(list(_notes(result, hidden=len(result.domains) - len(groups)))),
        ],
    )


def _as_text(rubric: Rubric) -> str:
    criteria = (
        f"{each.name} ({each.marks} marks{f', reads {each.reads}' if each.reads else ''}): "
        f"{each.description}"
        for each in rubric.criteria
    )
    return "\n".join((rubric.guidance, *criteria)).strip()


def _row(group: GroupShift) -> tuple[str | Text, ...]:
    return (
        group.domain,
        f"{group.n:,}",
        f"{group.changed:,}",
        _narrowly(group.marks),
        _narrowly(group.passes),
        verdict_cell("pooled" if group.pooled and group.verdict == "undecided" else group.verdict),
    )


def _narrowly(shift: Shift) -> str:
    """With its interval in whole points, so that two fit in a terminal's row."""
    found = shift.estimate
    return f"{found.value:+z.1f} ({found.low:z.0f} to {found.high:z.0f})"


def _notes(result: MarksShift, hidden: int) -> Iterator[str]:
    if hidden:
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
    yield from (each.sentence for each in result.spending)
