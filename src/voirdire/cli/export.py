"""`export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import voirdire
from voirdire.cli import options
from voirdire.cli.output import print_json


def export(
    run: Annotated[Path, Argument(metavar="RUN_DIR", help="The folder that `grade` wrote.")],
    sheet: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Your Canvas, Blackboard or Brightspace gradebook, or Moodle worksheet, "
            "to fill in a copy.",
        ),
    ] = None,
    column: Annotated[
        str | None, Option(metavar="NAME", help="The gradebook's assignment: its title or its id.")
    ] = None,
    out_of: Annotated[
        float | None, Option(metavar="N", help="Full marks. By default, the sheet's, or 100.")
    ] = None,
    gradescope: Annotated[
        bool, Option("--gradescope", help="Also write each student's results.json.")
    ] = False,
    autograder: Annotated[
        Path | None,
        Option(metavar="SOURCE", help="Also make a Gradescope bundle of this assignment folder."),
    ] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="By default, RUN_DIR/export.")] = None,
    as_json: options.Json = False,
) -> None:
    """Write final marks and feedback for a gradebook. Those under review are held back."""
    from voirdire.commands.export.document import document
    from voirdire.render.terminal import print_document

    result = voirdire.export(
        run,
        sheet=sheet,
        column=column,
        out_of=out_of,
        gradescope=gradescope,
        autograder=autograder,
        out=out,
    )
    if as_json:
        print_json(result.to_dict())
        return
    print_document(document(result))
