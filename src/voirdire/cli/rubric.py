"""The `rubric` group of commands."""

import typer

from voirdire.cli.pairs import SeveralPairs
from voirdire.cli.rubric_check import check
from voirdire.cli.rubric_eval import evaluate
from voirdire.cli.rubric_propagate import propagate
from voirdire.cli.rubric_search import search

# A command that declares `pairs: Pairs` (from cli/pairs.py) takes `--pairs a.jsonl b.jsonl`.
app = typer.Typer(
    cls=SeveralPairs,
    help="Evaluate a judge's rubric, and catch edits that bend the judge.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
app.command("eval")(evaluate)
app.command()(check)
app.command()(search)
app.command()(propagate)
