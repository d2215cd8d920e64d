"""`export`."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic_core import to_jsonable_python

from voirdire.commands.arguments import PathArgument
from voirdire.commands.export.autograder import write_bundle
from voirdire.commands.export.earlier import check_nothing_lost, set_aside
from voirdire.commands.export.filling import Filled, as_the_sheet_says, fill, match
from voirdire.commands.export.marks import write_feedback, write_gradescope, write_marks
from voirdire.commands.export.platforms import read_gradebook
from voirdire.commands.grade.decisions import check_scale
from voirdire.commands.grade.results import GRADES, read_class
from voirdire.core.errors import InputError
from voirdire.core.options import Argument, Option
from voirdire.core.thresholds import FULL_MARKS
from voirdire.files.edits import is_edited, keeping_edits
from voirdire.store import Store


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportResult:
    final: int
    held: list[str]
    """Those who await review. Neither their mark nor their feedback was written."""
    ungraded: list[str]
    late: list[str]
    files: list[Path]
    sheet: Filled | None
    notices: list[str]

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return dict(to_jsonable_python(asdict(self)))


def export(
    run: Annotated[PathArgument, Argument("The folder that `grade` wrote.", "RUN_DIR")],
    *,
    sheet: Annotated[
        PathArgument | None, Option("Your gradebook or worksheet, to fill in a copy.", "FILE")
    ] = None,
    column: Annotated[
        str | None, Option("The gradebook's assignment: its title or its id.", "NAME")
    ] = None,
    out_of: Annotated[
        float | None, Option("Full marks. By default, the sheet's, or 100.", "N")
    ] = None,
    gradescope: Annotated[bool, Option("Also write each student's results.json.")] = False,
    autograder: Annotated[
        PathArgument | None,
        Option("Also make a Gradescope bundle of this assignment folder.", "SOURCE"),
    ] = None,
    out: Annotated[PathArgument | None, Option("By default, RUN_DIR/export.", "DIR")] = None,
) -> ExportResult:
    """Write the final marks and feedback of the class graded in the folder `run`.

    `sheet` is a Canvas, Blackboard or Brightspace gradebook or a Moodle worksheet, of which a copy
    is filled in. `gradescope` adds each student's results.json. `autograder` is the assignment
    folder to make a bundle of.
    """
    check_scale(out_of)
    if column and not sheet:
        raise InputError("A column needs a sheet too.", fix="Add --sheet FILE.")
    with Store(Path(run)) as store:
        result = read_class(store, store.latest_run("grade"))
    grades, notices = result.grades, list(result.plan.notices)
    if is_edited(edited := result.folder / GRADES):
        notices.append(f"Changes made in {edited} are not exported. Use `voirdire review`.")
    folder = Path(out) if out else Path(run) / "export"
    marks, feedback = folder / "marks.csv", folder / "feedback"
    check_nothing_lost(grades, marks, feedback)
    if not result.finished:
        notices.append("The latest grading is unfinished. Run `voirdire grade` again to finish it.")
    files, filled = [marks, feedback], None
    if sheet:
        book = read_gradebook(Path(sheet), column)
        copy = folder / f"{book.sheet.path.stem}-filled.csv"
        if any(path.exists() and path.samefile(sheet) for path in (marks, copy)):
            raise InputError(f"The export would overwrite {sheet}.", fix="Choose another --out.")
        matches = match(book, grades)
        with keeping_edits(copy):
            filled = fill(book, matches, grades, copy, out_of)
        grades = as_the_sheet_says(grades, matches)
        notices += book.advice(filled.may_be_skipped)
        files.append(copy)
    scale = filled.out_of if filled else out_of or FULL_MARKS
    with keeping_edits(marks):
        write_marks(marks, grades, scale)
    write_feedback(feedback, grades, scale)
    if gradescope:
        files.append(folder / "gradescope")
        write_gradescope(files[-1], grades, scale)
    if autograder:
        files.append(folder / "autograder.zip")
        write_bundle(files[-1], Path(autograder), scale)
        notices.append("The autograder marks by the tests alone. It holds them: do not share it.")
    notices += set_aside(folder, grades, [*files, *([Path(sheet)] if sheet else [])])
    return ExportResult(
        final=sum(each.status == "graded" for each in grades),
        held=[each.id for each in grades if each.status == "review"],
        ungraded=[each.id for each in grades if each.status == "ungraded"],
        late=[each.id for each in grades if each.student and each.student.late],
        files=files,
        sheet=filled,
        notices=notices,
    )
