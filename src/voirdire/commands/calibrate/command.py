"""`calibrate`."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

from voirdire.commands import options
from voirdire.commands.arguments import PathArgument
from voirdire.commands.calibrate.marks import figures, store_mark
from voirdire.commands.calibrate.scored import Population, draw_sample, read_population
from voirdire.commands.calibrate.sheet import read_marks, write_sheet
from voirdire.commands.grade.decisions import check_scale
from voirdire.core.errors import InputError
from voirdire.core.options import Argument, Option
from voirdire.core.thresholds import FULL_MARKS
from voirdire.stats.agreement import Closeness
from voirdire.store import Store


@dataclass(frozen=True, slots=True, kw_only=True)
class Calibration:
    population: int
    pass_mark: float
    sheet: Path | None
    """The marking sheet, if a sample was just drawn."""
    sample: int
    graders: dict[str, Closeness]
    unmatched: list[str]
    """Tickets in the marks that name no scored work: mistyped, or the work has changed."""

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return asdict(self) | {
            "sheet": self.sheet and str(self.sheet),
            "graders": [{"grader": name} | asdict(each) for name, each in self.graders.items()],
        }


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
