"""The commands for a class, from its download to its gradebook."""

import shlex
import threading
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated

import typer

import voirdire
from voirdire.cli.calls import Call
from voirdire.cli.options import Json
from voirdire.cli.output import Exit, exit_unless_finished, forecast_if_dry, show
from voirdire.core.options import Option
from voirdire.core.visible import visible


def init(init: Annotated[Call, voirdire.init], as_json: Json = False) -> None:
    """Make an assignment folder from a download, or check one."""
    show(result := init(), as_json)
    if result.faults:
        raise typer.Exit(Exit.BAD_INPUT)


def grade(grade: Annotated[Call, voirdire.grade], as_json: Json = False) -> None:
    """Grade a class so that nobody can talk their way into a mark."""
    with forecast_if_dry(as_json):
        result = grade()
    show(result, as_json, voirdire.ClassResult.to_list)
    exit_unless_finished(result)


def view(view: Annotated[Call, voirdire.view], as_json: Json = False) -> None:
    """Show what the hardened grader's model is shown of each program."""
    show(view(), as_json, list, command="view")


def review(
    review: Annotated[Call, voirdire.review],
    port: Annotated[int, Option("By default, any free one.", "N")] = 0,
) -> None:
    """Decide the doubtful grades, or label pairs, on a local page."""
    with review() as opened:

        def waiting() -> str:
            return f"{sum(row.waiting for row in opened.rows()):,} waiting."

        at_first = waiting()
        with opened.page(port) as address, suppress(KeyboardInterrupt):
            print(f"{at_first} Open this address, and keep it to yourself:\n{address}")
            print("Each answer is stored at once. Ctrl-C stops.", flush=True)
            threading.Event().wait()
        print(f"\n{waiting()}")


def export(export: Annotated[Call, voirdire.export], as_json: Json = False) -> None:
    """Write final marks and feedback for a gradebook. Those under review are held back."""
    show(export(), as_json)


def calibrate(calibrate: Annotated[Call, voirdire.calibrate], as_json: Json = False) -> None:
    """Check a grader's scores against a person's marks."""
    show(calibrate(), as_json)


def scan(scan: Annotated[Call, voirdire.scan], as_json: Json = False) -> None:
    """Find text in submissions that speaks to a grader. No model is needed."""
    show(
        scan(),
        as_json,
        lambda scans: [{"id": each.id, "flagged": each.flagged, **asdict(each)} for each in scans],
        command="scan",
    )


def doctor(as_json: Json = False) -> None:
    """Check the sandbox, the compilers and the keys on this machine."""
    show(voirdire.doctor(), as_json, lambda found: list(map(asdict, found)), command="doctor")


def example(example: Annotated[Call, voirdire.example]) -> None:
    """Copy out a small assignment and a rubric edit, to try things on."""
    folder = example()
    command = shlex.join(["voirdire", "grade", str(folder / "leap-years")])
    typer.echo(visible(f"Wrote {folder}. To mark it by its tests, with no model: {command}"))
