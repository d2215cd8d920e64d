"""A calibration, as a document."""

from collections.abc import Iterator

from voirdire.commands.calibrate.command import Calibration
from voirdire.render.document import Block, Bullets, Document, Line, Table, Text
from voirdire.stats.agreement import Closeness

_ENOUGH_MARKS = 20


def document(result: Calibration) -> Document:
    return Document("Calibration", list(_sample(result) if result.sheet else _comparison(result)))


def _sample(result: Calibration) -> Iterator[Block]:
    yield Text(f"Drew {result.sample:,} of {result.population:,} programs.", "strong")
    yield Line(f"Fill in the mark column of {result.sheet}")
    yield Text("Then run this command with --marks FILE in place of --sample.")


def _comparison(result: Calibration) -> Iterator[Block]:
    for grader, figures in result.graders.items():
        yield Table(
            ("Figure", ">Value", ">95% interval"),
            list(_rows(figures, result.pass_mark)),
            f"{grader} against a person, on {figures.n:,} of {result.population:,} programs",
        )
    notes = ["Errors are in marks out of 100. Above zero, the grader is the more generous."]
    if any(each.n < _ENOUGH_MARKS for each in result.graders.values()):
        notes.append(f"With fewer than {_ENOUGH_MARKS} marks, the intervals are only rough.")
    if result.unmatched:
        notes.append(f"Left out, as mistyped or since changed: {', '.join(result.unmatched)}.")
    yield Bullets(notes)


def _rows(figures: Closeness, pass_mark: float) -> Iterator[tuple[str, ...]]:
    for name, each, form in (
        ("Correlation (Pearson r)", figures.pearson_r, "z.2f"),
        ("Mean error", figures.mean_error, "+z.1f"),
        ("Mean absolute error", figures.mean_absolute_error, ".1f"),
        (f"Pass/fail agreement at {pass_mark:g}", figures.pass_agreement, ".0%"),
    ):
        if each:
            yield name, f"{each.value:{form}}", f"{each.low:{form}} to {each.high:{form}}"
        else:
            yield name, "-", "one side never varies"
