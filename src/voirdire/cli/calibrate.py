"""`calibrate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import voirdire
from voirdire.cli import options
from voirdire.cli.output import print_json


def calibrate(
    run: Annotated[Path, Argument(metavar="RUN_DIR", help="The folder of a grade or an audit.")],
    sample: Annotated[
        int | None, Option(metavar="N", help="Draw this many programs for a person to mark.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Decides the sample.")] = 0,
    marks: Annotated[
        Path | None, Option(metavar="FILE", help="The marking sheet, filled in.")
    ] = None,
    out_of: Annotated[
        float | None, Option(metavar="N", help="What those marks are out of, if not 100.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="For the sample. By default, RUN_DIR/calibration.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Check a grader's scores against a person's marks."""
    from voirdire.commands.calibrate.document import document
    from voirdire.render.terminal import print_document

    result = voirdire.calibrate(run, sample=sample, seed=seed, marks=marks, out_of=out_of, out=out)
    if as_json:
        print_json(result.to_dict())
    else:
        print_document(document(result))
