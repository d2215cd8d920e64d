"""`init`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import voirdire
from voirdire.cli import options
from voirdire.cli.output import Exit, print_json, progress_bar
from voirdire.models.registry import Connection


def init(
    source: Annotated[Path, Argument(help="A platform's download, or an assignment folder.")],
    out: Annotated[Path | None, Option(metavar="DIR", help="The folder to make.")] = None,
    statement: Annotated[Path | None, Option(metavar="FILE", help="The task, as text.")] = None,
    reference: Annotated[Path | None, Option(metavar="PATH", help="A model solution.")] = None,
    tests: Annotated[Path | None, Option(metavar="DIR", help="Your tests.")] = None,
    starter: Annotated[Path | None, Option(metavar="PATH", help="The course's code.")] = None,
    rubric: Annotated[
        Path | None, Option(metavar="FILE", help="A list or CSV of criteria with marks.")
    ] = None,
    model: Annotated[
        str | None, Option(metavar="M", help="Drafts test inputs from the statement.")
    ] = None,
    base_url: options.BaseUrl = None,
    approve: Annotated[bool, Option("--approve", help="Put the drafts into effect.")] = False,
    as_json: options.Json = False,
) -> None:
    """Make an assignment folder from a download, or check one."""
    from voirdire.commands.init.document import document
    from voirdire.render.terminal import print_document

    with progress_bar() as progress:
        result = voirdire.init(
            source,
            out=out,
            statement=statement,
            reference=reference,
            tests=tests,
            starter=starter,
            rubric=rubric,
            model=model,
            connection=Connection(base_url),
            approve=approve,
            progress=progress,
        )
    if as_json:
        print_json(result.to_dict())
    else:
        print_document(document(result))
    if result.faults:
        raise typer.Exit(Exit.BAD_INPUT)
