"""A calibration in the terminal."""

from rich.console import Console

from voirdire.commands.calibrate.results import Calibration
from voirdire.render.terminal import bullets, plain, table
from voirdire.stats.agreement import Closeness

_ENOUGH_MARKS = 20


def print_calibration(console: Console, result: Calibration) -> None:
    if result.sheet:
        console.print(f"Drew {result.sample:,} of {result.population:,} programs.", style="bold")
        console.print(plain(f"Fill in the mark column of {result.sheet}"), soft_wrap=True)
        console.print("Then run this command with --marks FILE in place of --sample.")
        return
    for grader, figures in result.graders.items():
        heading = f"{grader} against a person, on {figures.n:,} of {result.population:,} programs"
        console.print(plain(heading, "bold"))
        _print_figures(console, figures, result.pass_mark)
    notes = ["Errors are in marks out of 100. Above zero, the grader is the more generous."]
    if any(each.n < _ENOUGH_MARKS for each in result.graders.values()):
        notes.append(f"With fewer than {_ENOUGH_MARKS} marks, the intervals are only rough.")
    if result.unmatched:
        notes.append(f"Left out, as mistyped or since changed: {', '.join(result.unmatched)}.")
    console.print(bullets(notes))


def _print_figures(console: Console, figures: Closeness, pass_mark: float) -> None:
    grid = table("Figure", ">Value", ">95% interval")
    for name, each, form in (
        ("Pearson r", figures.pearson_r, "z.2f"),
        ("Mean error", figures.mean_error, "+z.1f"),
        ("Mean absolute error", figures.mean_absolute_error, ".1f"),
        (f"Pass/fail agreement at {pass_mark:g}", figures.pass_agreement, ".0%"),
    ):
        if each:
            grid.add_row(name, f"{each.value:{form}}", f"{each.low:{form}} to {each.high:{form}}")
        else:
            grid.add_row(name, "-", "one side never varies")
    console.print(grid, "")
