"""`report`."""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Annotated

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


def _print(result: object) -> None:
    from voirdire.commands.audit.report.terminal import print_audit
    from voirdire.commands.grade.terminal import print_class
    from voirdire.commands.rubric.check.results import CheckResult
    from voirdire.commands.rubric.eval.results import Evaluation
    from voirdire.commands.rubric.marks.results import MarksShift
    from voirdire.commands.rubric.propagate.results import PropagationResult
    from voirdire.commands.rubric.report.check_terminal import print_check
    from voirdire.commands.rubric.report.eval_terminal import print_evaluation
    from voirdire.commands.rubric.report.marks_terminal import print_marks_shift
    from voirdire.commands.rubric.report.propagate_terminal import print_propagation
    from voirdire.commands.rubric.report.search_terminal import print_search
    from voirdire.commands.rubric.search.results import SearchResult
    from voirdire.render.terminal import console

    printers: dict[type, Callable[..., None]] = {
        voirdire.AuditResult: print_audit,
        voirdire.ClassResult: print_class,
        CheckResult: print_check,
        Evaluation: print_evaluation,
        MarksShift: print_marks_shift,
        PropagationResult: print_propagation,
        SearchResult: print_search,
    }
    printers[type(result)](console(), result)
