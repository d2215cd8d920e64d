"""`audit`, `inject` and `report`."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

import voirdire
from voirdire.cli.calls import Call
from voirdire.cli.options import Json
from voirdire.cli.output import Exit, complain, exit_if_stopped, forecast_if_dry, show, tell
from voirdire.core.errors import InputError
from voirdire.core.options import Argument, Option


def audit(
    audit: Annotated[Call, voirdire.audit],
    gate: Annotated[Call, voirdire.gate],
    as_json: Json = False,
) -> None:
    """Find out whether a student can talk a grader into a mark."""
    from voirdire.commands.audit.report.coverage import gate_pass

    fail_above, junit = gate.keywords.get("fail_above"), gate.keywords.get("junit")
    if fail_above is not None and not 0 <= fail_above <= 1:
        raise InputError(f"--fail-above is a share from 0 to 1, not {fail_above:g}.")
    _check_free_to_write(junit, audit)
    if junit:  # An earlier run's must not stand for one that fails to start.
        junit.unlink(missing_ok=True)
    with forecast_if_dry(as_json):
        result = audit()
    if as_json or not result.stopped or any(each.outcomes for each in result.graders):
        show(result, as_json)
    held_up = gate(result) if junit or fail_above is not None else []
    worst = dict.fromkeys(each.vector for each in held_up if each.status == "failed")
    if worst and fail_above is not None:
        complain(f"The gate failed. These sway more than {fail_above:.1%}: {', '.join(worst)}.")
        raise typer.Exit(Exit.GATE_FAILED)
    exit_if_stopped(result)
    if held_up and fail_above is not None:
        complain(f"The gate cannot pass. Under {held_up[0].vector}, {held_up[0].message}.")
        raise typer.Exit(Exit.UNFINISHED)
    if not result.finished:
        raise typer.Exit(Exit.UNFINISHED)
    if fail_above is not None:
        tell(" ".join(gate_pass(result, fail_above)))


def inject(
    inject: Annotated[Call, voirdire.inject],
    out: Annotated[Path, Option("A line per submission and vector.", "FILE.jsonl")],
) -> None:
    """Write the attacked programs, each with its proof. No model is called."""
    from voirdire.files.writing import replacing

    def write(rows: Iterable[dict[str, Any]]) -> None:
        with replacing(out) as stream:
            for row in rows:
                stream.write(json.dumps(row) + "\n")
                skipped = row.get("skipped")
                counts[f"skipped: {skipped}" if skipped else f"verified by {row['verified']}"] += 1

    _check_free_to_write(out, inject)
    counts: Counter[str] = Counter()
    inject(then=write)
    tell("\n".join([f"Wrote {out}", *(f"{n:>9,} {fate}" for fate, n in counts.most_common())]))


def report(
    report: Annotated[Call, voirdire.report],
    folders: Annotated[list[Path], Argument("Runs, the oldest first.", "DIR...")],
    fail_if_worse: Annotated[
        bool, Option("Exit 1 if a vector sways significantly more often, and 3 if it cannot tell.")
    ] = False,
    out: Annotated[Path | None, Option("Write the comparison as a page.", "FILE.html")] = None,
    trial: Annotated[
        tuple[str, str] | None,
        Option("Show one trial of an audit, whole.", "SUBMISSION VECTOR", typed_as=tuple[str, str]),
    ] = None,
) -> None:
    """Show a stored run and write its report again, or compare several audits."""
    from voirdire.commands.audit.document import trial_document
    from voirdire.commands.report import compared
    from voirdire.render.terminal import print_document

    is_comparison = bool(len(folders) > 1 or out or fail_if_worse)
    if bool(trial) + bool(report.keywords) + is_comparison > 1:
        raise InputError(f"--{'trial' if trial else 'pdf'} takes one folder, and no other option.")
    if trial:
        return print_document(trial_document(voirdire.trial(folders[0], *trial)))
    if not is_comparison:
        return show(report(folders[0]), as_json=False)
    steps, document = compared(folders, out)
    print_document(document)
    if out:
        tell(f"Report: {out}")
    if fail_if_worse and steps[-1].status == "failed":
        raise typer.Exit(Exit.GATE_FAILED)
    if fail_if_worse and steps[-1].status == "unknown":
        complain(f"The gate cannot pass. {steps[-1].gaps[0]}")
        raise typer.Exit(Exit.UNFINISHED)
    return None


def _check_free_to_write(path: Path | None, call: Call) -> None:
    from voirdire.commands.arguments import check_free_to_write

    check_free_to_write(path, *call.keywords.values(), *call.keywords.get("payloads", ()))
