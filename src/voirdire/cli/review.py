"""`review`."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import voirdire


def review(
    run: Annotated[Path, Argument(metavar="DIR", help="The folder of a grade or a rubric check.")],
    calibrate: Annotated[
        bool, Option("--calibrate", help="Mark a sample blind, to check the grader against.")
    ] = False,
    sample: Annotated[
        int | None, Option(metavar="N", help="The size of that sample, if not 40.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Decides the sample.")] = 0,
    by: Annotated[
        str | None, Option(metavar="NAME", help="Who decides. By default, your login.")
    ] = None,
    port: Annotated[int, Option(metavar="N", help="By default, any free one.")] = 0,
) -> None:
    """Decide the doubtful grades, or label pairs, on a local page."""
    with voirdire.review(run, calibrate=calibrate, sample=sample, seed=seed, by=by) as opened:

        def waiting() -> str:
            return f"{sum(row.waiting for row in opened.rows()):,} waiting."

        at_first = waiting()
        with opened.page(port) as address, suppress(KeyboardInterrupt):
            print(f"{at_first} Open this address, and keep it to yourself:\n{address}")
            print("Each answer is stored at once. Ctrl-C stops.", flush=True)
            threading.Event().wait()
        print(f"\n{waiting()}")
