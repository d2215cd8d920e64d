"""`export`."""

from pathlib import Path
from typing import Annotated

from voirdire.classroom.loading import load, named_entries
from voirdire.classroom.settings import SETTINGS_FILE, read_settings
from voirdire.commands.arguments import PathArgument
from voirdire.commands.calibrate.marks import check_scale
from voirdire.commands.export.autograder import Task, task_of, write_bundle
from voirdire.commands.export.filling import as_the_sheet_says, fill, match
from voirdire.commands.export.gradescope import write_results
from voirdire.commands.export.marks import write_feedback, write_marks
from voirdire.commands.export.outdated import set_aside
from voirdire.commands.export.platforms import read_gradebook
from voirdire.commands.export.results import ExportResult
from voirdire.commands.export.unfinished import check_nothing_lost
from voirdire.commands.grade.results import GRADES, read_class
from voirdire.core.errors import InputError
from voirdire.core.options import Argument, Option
from voirdire.core.thresholds import FULL_MARKS
from voirdire.files.edits import is_edited, keeping_edits
from voirdire.store import Store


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
    grades, notices = result.grades, list(result.session.notices)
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
        write_results(files[-1], grades, scale)
    if autograder:
        files.append(folder / "autograder.zip")
        write_bundle(files[-1], _task(Path(autograder), scale))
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


def _task(folder: Path, out_of: float) -> Task:
    encoding = read_settings(named_entries(folder).get(SETTINGS_FILE)).encoding
    return task_of(load(folder), encoding, out_of)
