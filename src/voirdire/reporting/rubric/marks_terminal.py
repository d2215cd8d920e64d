"""The shift between two code-grading rubrics, in the terminal."""

from rich.console import Console

from voirdire.drift.marks_shift import MarksShift
from voirdire.reporting.rubric.marks_wording import groups, headline, notes, subject
from voirdire.reporting.rubric.tables import as_table
from voirdire.reporting.terminal import bullets, plain


def print_marks_shift(console: Console, result: MarksShift) -> None:
    console.print(plain(subject(result)))
    console.print(headline(result), style="bold")
    console.print(as_table(groups(result)))
    console.print("", bullets(notes(result)))
