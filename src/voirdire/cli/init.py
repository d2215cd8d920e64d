"""`init`."""

import shlex
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

import voirdire
from voirdire.cli import options
from voirdire.cli.output import Exit, print_json, progress_bar
from voirdire.models.registry import Connection

if TYPE_CHECKING:
    from voirdire.commands.init.checking import InitResult

_MOST_NAMED = 40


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
        _print(result)
    if result.faults:
        raise typer.Exit(Exit.BAD_INPUT)


def _print(result: InitResult) -> None:
    from voirdire.render.terminal import bullets, console, plain, table

    terminal, usable, unusable = console(), result.cohort.submissions, result.cohort.unusable
    students = [each.student for each in usable] + [each.student for each in unusable]
    kinds = Counter[str](each.platform for each in students if each)
    kinds["late"] = sum(each.late for each in students if each)
    detail = ", ".join(f"{kind}: {count:,}" for kind, count in kinds.items() if count)
    terminal.print(f"{len(students):,} found" + (f" ({detail})." if detail else "."), style="bold")
    named = ", ".join(each.id for each in usable[:_MOST_NAMED])
    more = ", ..." if len(usable) > _MOST_NAMED else ""
    terminal.print(plain(f"{len(usable):,} with a program: {named or 'nobody'}{more}\n"))
    if unusable:
        grid = table("Nothing gradable", "Why")
        for each in unusable:
            grid.add_row(plain(each.id), plain(each.reason))
        terminal.print(grid, "")
    if result.proposed:
        grid = table("Criterion", ">Marks", "Reads (proposed)")
        for criterion in result.proposed:
            grid.add_row(plain(criterion.name), str(criterion.marks), criterion.reads)
        terminal.print(grid, "")
    for sentences, style in ((result.notes, ""), (result.faults, "red"), (result.to_do, "yellow")):
        if sentences:
            terminal.print(bullets(sentences, style))
    folder = shlex.quote(str(result.folder))
    if result.proposed or result.drafted:
        step = f"Then: voirdire init {folder} --approve"
    elif result.faults or result.to_do:
        step = f"Then check it again: voirdire init {folder}"
    else:
        step = f"Next: voirdire grade {folder} --model PROVIDER/NAME"
    terminal.print(plain(step, "bold"), soft_wrap=True)
