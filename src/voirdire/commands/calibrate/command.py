"""`calibrate`."""

from pathlib import Path
from typing import Annotated

from voirdire.commands import options
from voirdire.commands.arguments import PathArgument
from voirdire.commands.calibrate.marks import check_scale, figures, store_mark
from voirdire.commands.calibrate.results import Calibration
from voirdire.commands.calibrate.sample import draw_sample
from voirdire.commands.calibrate.scored import Population, read_population
from voirdire.commands.calibrate.sheet import read_marks, write_sheet
from voirdire.core.errors import InputError
from voirdire.core.options import Argument, Option
from voirdire.core.thresholds import FULL_MARKS
from voirdire.store import Store


def calibrate(
    run: Annotated[PathArgument, Argument("The folder of a grade or an audit.", "RUN_DIR")],
    *,
    sample: Annotated[
        int | None, Option("Draw this many programs for a person to mark.", "N")
    ] = None,
    seed: options.Seed = 0,
    marks: Annotated[PathArgument | None, Option("The marking sheet, filled in.", "FILE")] = None,
    out_of: Annotated[float | None, Option("What those marks are out of, if not 100.", "N")] = None,
    out: Annotated[
        PathArgument | None, Option("For the sample. By default, RUN_DIR/calibration.", "DIR")
    ] = None,
) -> Calibration:
    """Compare the scores in the folder `run` with a person's marks.

    `sample` writes that many programs and a marking sheet to `out`. `marks` reads such a sheet
    back. With neither, the figures come from the marks that are already stored.
    """
    check_scale(out_of)
    if sample is not None and marks:
        raise InputError("Draw a sample or read its marks, but not both at once.")
    folder, sheet, drawn, unmatched = Path(run), None, [], []
    with Store(folder) as store:
        population = read_population(store)
        if sample is not None:
            drawn = draw_sample(population.scored, sample, seed)
            sheet = write_sheet(Path(out) if out else folder / "calibration", drawn)
        if marks:
            unmatched = _store_marks(folder, population, Path(marks), out_of)
        graders = figures(store, population)
    if not graders and not sheet:
        raise InputError(f"Nobody has marked the work in {folder}.", fix="Start with --sample N.")
    return Calibration(
        population=len(population.scored),
        pass_mark=population.pass_mark,
        sheet=sheet,
        sample=len(drawn),
        graders=graders,
        unmatched=unmatched,
    )


def _store_marks(
    folder: Path, population: Population, path: Path, out_of: float | None
) -> list[str]:
    """Returns the tickets that name no scored work."""
    marks = read_marks(path, out_of)
    known = {each.ticket: each for each in population.scored}
    if marks.keys().isdisjoint(known):
        raise InputError(f"No ticket in {path} belongs to the work in {folder}.")
    with Store(folder, write=True) as store:
        for ticket in marks.keys() & known.keys():
            store_mark(store, known[ticket], marks[ticket], out_of or FULL_MARKS)
    return [ticket for ticket in marks if ticket not in known]
