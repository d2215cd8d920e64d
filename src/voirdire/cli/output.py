"""Exit statuses, errors, JSON and progress."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import TYPE_CHECKING

from voirdire.core.errors import RunStopped
from voirdire.core.visible import visible

if TYPE_CHECKING:
    from voirdire.core.progress import Progress


class Exit(IntEnum):
    GATE_FAILED = 1
    BAD_INPUT = 2
    UNFINISHED = 3


def print_any_text() -> None:
    """A terminal that is not UTF-8 gets escapes for the characters that it lacks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def complain(message: str) -> None:
    print(f"voirdire: {visible(message)}", file=sys.stderr)


def print_json(document: object) -> None:
    print(json.dumps(document, indent=1))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """On standard error. Ctrl-C or SIGTERM inside it stops the run as unfinished."""
    from voirdire.core.interruption import Terminated
    from voirdire.render.progress_bar import ProgressBar

    try:
        with ProgressBar() as bar:
            yield bar
    except KeyboardInterrupt, Terminated:
        raise RunStopped("Interrupted.", fix="The same command carries on.") from None
