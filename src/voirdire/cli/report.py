"""`report`."""

from importlib import import_module
from itertools import pairwise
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
) -> None:
    """Show a stored run and write its report again, or compare several audits."""
    comparing = len(folders) > 1 or out or fail_if_worse
    if trial and comparing:
        raise InputError("--trial takes one folder, and no other option.")
    if trial:
        _show_trial(folders[0], *trial)
    elif comparing:
        _compare(folders, out, fail_if_worse)
    else:
        _print(voirdire.report(folders[0]))


def _show_trial(folder: Path, submission: str, vector: str) -> None:
    from voirdire.commands.audit.report.trial_terminal import print_exhibit
    from voirdire.render.terminal import console

    for exhibit in voirdire.trial(folder, submission, vector):
        print_exhibit(console(), exhibit)


def _compare(folders: list[Path], out: Path | None, fail_if_worse: bool) -> None:
    from voirdire.commands.audit.report.change_terminal import print_changes
    from voirdire.render.terminal import console, plain

    steps = voirdire.compare_runs(folders, out=out)
    for (old, new), changes in zip(pairwise(folders), steps, strict=True):
        console().print(plain(f"From {old} to {new}"))
        print_changes(console(), changes)
    if out:
        console().print(plain(f"Report: {out}"), soft_wrap=True)
    if fail_if_worse and steps[-1].status == "failed":
        raise typer.Exit(Exit.GATE_FAILED)
    if fail_if_worse and steps[-1].status == "unknown":
        complain(f"The gate cannot pass. {steps[-1].gaps[0]}")
        raise typer.Exit(Exit.UNFINISHED)


def _print(result: Any) -> None:
    from voirdire.commands.audit.report.terminal import print_audit
    from voirdire.render.terminal import console, print_document

    if isinstance(result, voirdire.AuditResult):
        print_audit(console(), result)
    else:
        command = type(result).__module__.rpartition(".")[0]
        print_document(import_module(f"{command}.document").document(result))
