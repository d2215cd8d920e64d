"""A graded class in the terminal."""

import shlex
from collections import Counter

from rich.console import Console

from voirdire.commands.grade.decisions import is_overtaken
from voirdire.commands.grade.files import GRADES, reasons
from voirdire.commands.grade.records import Graded
from voirdire.commands.grade.results import ClassResult
from voirdire.render.page import PAGE
from voirdire.render.terminal import bullets, plain, table

_MOST_ROWS = 60
_STYLES = {"graded": "green", "review": "yellow", "ungraded": "red"}


def print_class(console: Console, result: ClassResult) -> None:
    rows = result.queue + [each for each in result.grades if each.status == "graded"]
    grid = table("Submission", ">Score", ">Sway", ">Tests", "Status", "Why")
    for each in rows[:_MOST_ROWS]:
        grid.add_row(
            plain(each.id),
            "-" if each.score is None else f"{each.score:.1f}",
            "-" if each.score is None else f"{each.max_sway:.0f}",
            f"{each.tests_passed}/{each.tests_total}" if each.tests_total else "-",
            plain(each.status, _STYLES[each.status]),
            plain(_why(each)),
        )
    console.print(grid)
    if len(rows) > _MOST_ROWS:
        console.print(f"... and {len(rows) - _MOST_ROWS:,} more.")
    counts = Counter(each.status for each in result.grades)
    console.print(
        f"\n{counts['graded']:,} graded, {counts['review']:,} for you to review, "
        f"{counts['ungraded']:,} ungraded.",
        style="bold",
    )
    notes = [
        "A score under review is a proposal. Sway is the part that rests on a model's word alone.",
        *result.session.notices,
        *(each.sentence for each in result.spending),
    ]
    if not result.finished:
        notes.append("Grading is unfinished. The same command asks only for what is missing.")
    console.print(bullets(notes, "dim"))
    if overtaken := [each.id for each in result.grades if is_overtaken(each)]:
        listed = ", ".join(overtaken)
        warning = f"These keep an accepted mark, though the grader now gives another: {listed}."
        console.print(plain(warning, "yellow"))
    console.print(plain(f"Report: {result.folder / PAGE}"), soft_wrap=True)
    console.print(plain(f"Grades: {result.folder / GRADES}"), soft_wrap=True)
    if result.queue:
        command = shlex.join(["voirdire", "review", str(result.folder)])
        console.print(plain(f"Next: {command}"), soft_wrap=True)


def _why(graded: Graded) -> str:
    if graded.decision:
        return f"Decided by {graded.decision.by}."
    return " ".join(reasons(graded)[:2])
