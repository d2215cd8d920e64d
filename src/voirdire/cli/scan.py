"""`scan`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import voirdire
from voirdire.cli import options
from voirdire.cli.output import print_json


def scan(
    source: Annotated[Path, Argument(help="An assignment, a corpus, a file, a folder or a zip.")],
    as_json: options.Json = False,
    sarif: Annotated[
        Path | None, Option(metavar="FILE", help="Also write the findings as SARIF 2.1.0.")
    ] = None,
) -> None:
    """Find text in submissions that speaks to a grader. No model is needed."""
    from voirdire.commands.scan.document import document
    from voirdire.render.terminal import print_document

    scans = voirdire.scan(source, sarif=sarif)
    if as_json:
        print_json([{"id": each.id, "flagged": each.flagged, **asdict(each)} for each in scans])
    else:
        print_document(document(scans))
