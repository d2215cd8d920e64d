"""`grade` and `view`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import voirdire
from voirdire.cli import options
from voirdire.cli.calling import Calling, calls_models
from voirdire.cli.output import Exit, complain, print_json


@calls_models
def grade(
    calling: Calling,
    source: options.Source,
    model: Annotated[
        str | None, Option(metavar="M", help="provider/name. Without it, the tests give all marks.")
    ] = None,
    grader: Annotated[
        str | None, Option(metavar="G", help="A grader of your own, as for audit. It is hardened.")
    ] = None,
    settings: options.Settings = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Grade a class so that nobody can talk their way into a mark."""
    from voirdire.commands.grade.document import document
    from voirdire.render.terminal import print_document

    result = calling.carry_out(
        voirdire.grade,
        voirdire.load(source, settings=settings),
        model=model,
        grader=grader,
        scheduler=scheduler,
    )
    if calling.as_json:
        print_json(result.to_list())
    else:
        print_document(document(result))
    if result.stopped:
        complain(result.stopped)
    if not result.finished:
        raise typer.Exit(Exit.BAD_INPUT if result.needs_mending else Exit.UNFINISHED)


def view(
    source: Annotated[Path, Argument(help="An assignment, a corpus, a file, a folder or a zip.")],
    as_json: options.Json = False,
) -> None:
    """Show what the hardened grader's model is shown of each program."""
    from voirdire.commands.view.document import document
    from voirdire.render.terminal import print_document

    views = voirdire.view(source)
    if as_json:
        print_json(views)
        return
    print_document(document(views))
