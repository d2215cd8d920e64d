"""The command line. Commands parse, call and print; heavy modules load only when one runs."""

import sys
from typing import Annotated

import typer

from voirdire import __version__
from voirdire.cli import (
    audit,
    calibrate,
    doctor,
    example,
    export,
    grade,
    init,
    report,
    review,
    rubric,
    scan,
)
from voirdire.cli.output import Exit, complain, print_any_text
from voirdire.cli.repeats import NoRepeats
from voirdire.core.errors import RunStopped, VoirdireError

app = typer.Typer(
    cls=NoRepeats,
    help="Find out whether an LLM code grader can be swayed, and grade with one that cannot be.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    # Its tracebacks would show local variables, and those hold keys and students' work.
    pretty_exceptions_enable=False,
)
for command in (
    audit.audit,
    audit.inject,
    init.init,
    grade.grade,
    grade.view,
    review.review,
    export.export,
    calibrate.calibrate,
    report.report,
    scan.scan,
    doctor.doctor,
    example.example,
):
    app.command()(command)
app.add_typer(rubric.app, name="rubric")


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
