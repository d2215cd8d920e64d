"""The `rubric` group of commands."""

import typer

app = typer.Typer(
    help="Evaluate a judge's rubric, and catch edits that bend the judge.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
