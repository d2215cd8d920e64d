"""`example`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

import voirdire
from voirdire.core.visible import visible


def example(
    out: Annotated[Path, Argument(metavar="DIR", help="A new folder.")] = Path("examples"),
) -> None:
    """Copy out a small assignment and a rubric edit, to try things on."""
    command = shlex.join(["voirdire", "grade", str(voirdire.example(out) / "leap-years")])
    typer.echo(visible(f"Wrote {out}. To mark it by its tests, with no model: {command}"))
