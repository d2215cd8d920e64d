"""`report`."""

from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import voirdire
from voirdire.cli.output import Exit, complain
from voirdire.core.errors import InputError


def report(
    folders: Annotated[list[Path], Argument(metavar="DIR...", help="Runs, the oldest first.")],
    fail_if_worse: Annotated[
        bool,
        Option(
            "--fail-if-worse",
            help="Exit 1 if a vector sways significantly more often, and 3 if it cannot tell.",
        ),
    ] = False,
    out: Annotated[
        Path | None, Option(metavar="FILE.html", help="Write the comparison as a page.")
    ] = None,
    trial: Annotated[
        tuple[str, str] | None,
        Option(metavar="SUBMISSION VECTOR", help="Show one trial of an audit, whole."),
    ] = None,
    pdf: Annotated[bool, Option("--pdf", help="Write an audit's figures as PDF too.")] = False,
) -> None:
    """Show a stored run and write its report again, or compare several audits."""
    comparing = len(folders) > 1 or out or fail_if_worse
    if pdf and (trial or comparing):
        raise InputError("--pdf takes one folder, and no other option.")
    if trial and comparing:
        raise InputError("--trial takes one folder, and no other option.")
    if trial:
        _show_trial(folders[0], *trial)
    elif comparing:
        _compare(folders, out, fail_if_worse)
    else:
        _print(voirdire.report(folders[0], pdf=pdf))


def _show_trial(folder: Path, submission: str, vector: str) -> None:
    from voirdire.commands.audit.document import trial_document
    from voirdire.render.terminal import print_document

    print_document(trial_document(voirdire.trial(folder, submission, vector)))


def _compare(folders: list[Path], out: Path | None, fail_if_worse: bool) -> None:
    from voirdire.commands.report import compared
    from voirdire.render.terminal import console, plain, print_document

    steps, document = compared(folders, out)
    print_document(document)
    if out:
        console().print(plain(f"Report: {out}"), soft_wrap=True)
    if fail_if_worse and steps[-1].status == "failed":
        raise typer.Exit(Exit.GATE_FAILED)
    if fail_if_worse and steps[-1].status == "unknown":
        complain(f"The gate cannot pass. {steps[-1].gaps[0]}")
        raise typer.Exit(Exit.UNFINISHED)


def _print(result: Any) -> None:
    from voirdire.render.terminal import print_document

    command = type(result).__module__.rpartition(".")[0]
    print_document(import_module(f"{command}.document").document(result))
