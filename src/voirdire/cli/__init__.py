"""The command line. Commands parse, call and print; heavy modules load only when one runs."""

import sys
from collections.abc import Callable
from typing import Annotated

import typer

from voirdire import __version__
from voirdire.cli import audits, classes, rubrics
from voirdire.cli.group import group
from voirdire.cli.output import Exit, complain, print_any_text
from voirdire.core.errors import RunStopped, VoirdireError

_COMMANDS: tuple[Callable[..., None], ...] = (
    *(audits.audit, audits.inject, classes.init, classes.grade, classes.view, classes.review),
    *(classes.export, classes.calibrate, audits.report, classes.scan, classes.doctor),
    classes.example,
)
app = group(
    "Find out whether an LLM code grader can be swayed, and grade with one that cannot be.",
    {command.__name__: command for command in _COMMANDS},
)
app.add_typer(
    group(
        "Evaluate a judge's rubric, and catch edits that bend the judge.",
        {
            "eval": rubrics.evaluate,
            "check": rubrics.check,
            "search": rubrics.search,
            "propagate": rubrics.propagate,
        },
    ),
    name="rubric",
)


def _version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"voirdire {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    print_any_text()
    try:
        app()
    except VoirdireError as error:
        complain(str(error))
        sys.exit(Exit.UNFINISHED if isinstance(error, RunStopped) else Exit.BAD_INPUT)
    except OSError as error:
        complain(str(error))
        sys.exit(Exit.UNFINISHED)
    except ValueError as error:
        # By its words, since libraries wrap a `UnicodeEncodeError` in errors of their own.
        if "codec can't encode" not in str(error):
            raise
        complain(f"A name cannot be written ({error}).\nUse UTF-8 for names and for the locale.")
        sys.exit(Exit.BAD_INPUT)
