"""`report`."""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import voirdire
from voirdire.cli.output import Exit


def report(
    folders: Annotated[list[Path], Argument(metavar="DIR...", help="Runs, the oldest first.")],
    fail_if_worse: Annotated[
        bool, Option("--fail-if-worse", help="Exit 1 if a vector sways significantly more often.")
    ] = False,
) -> None:
    """Show a stored run and write its report again, or compare several audits."""
    from voirdire.reporting.change_terminal import print_changes
    from voirdire.reporting.terminal import console, plain

    if len(folders) == 1:
        _print(voirdire.report(folders[0]))
        return
    for old, new in pairwise(folders):
        changes = voirdire.compare(old, new)
        console().print(plain(f"From {old} to {new}"))
        print_changes(console(), changes)
    if fail_if_worse and any(each.worse for each in changes):
        raise typer.Exit(Exit.GATE_FAILED)


def _print(result: object) -> None:
    from voirdire.reporting.audit_terminal import print_audit
    from voirdire.reporting.class_terminal import print_class
    from voirdire.reporting.terminal import console

    printers: dict[type, Callable[..., None]] = {
        voirdire.AuditResult: print_audit,
        voirdire.ClassResult: print_class,
    }
    printers[type(result)](console(), result)
