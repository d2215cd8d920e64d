"""The shift between two code-grading rubrics, in the terminal."""

from rich.console import Console

from voirdire.commands.rubric.marks.results import MarksShift
from voirdire.commands.rubric.report.marks_wording import groups, headline, notes, subject
from voirdire.commands.rubric.report.tables import as_table
from voirdire.render.terminal import bullets, plain


def print_marks_shift(console: Console, result: MarksShift) -> None:
    console.print(plain(subject(result)))
    console.print(headline(result), style="bold")
    console.print(as_table(groups(result)))
    console.print("", bullets(notes(result)))
