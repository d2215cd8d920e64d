"""`rubric eval`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import voirdire
from voirdire.cli import money, options
from voirdire.cli.output import Exit, print_json
from voirdire.cli.pairs import Pairs, PairSample
from voirdire.models.registry import Connection


def evaluate(
    rubrics: Annotated[list[Path], Argument(metavar="RUBRIC...", help="Several vote.")],
    pairs: Pairs,
    model: Annotated[
        list[str] | None, Option(metavar="M", help="provider/name. Repeat it, and the models vote.")
    ] = None,
    base_url: options.BaseUrl = None,
    sample: PairSample = None,
    seed: Annotated[int, Option(metavar="N", help="Decides the sample.")] = 0,
    rpm: options.Rpm = None,
    concurrency: options.Concurrency = None,
    timeout: options.Timeout = Connection().timeout,
    budget: money.Dollars = None,
    price: money.Price = None,
    dry_run: money.DryRun = False,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Measure how often a judge agrees with the labels, by domain."""
    from voirdire.reporting.rubric.eval_terminal import print_evaluation
    from voirdire.reporting.terminal import console

    result = money.carry_out(
        voirdire.rubric_eval,
        rubrics,
        pairs,
        model=model,
        connection=Connection(base_url, rpm, concurrency, timeout),
        sample=sample,
        seed=seed,
        out=out,
        budget=money.as_budget(budget, price, dry_run),
        as_json=as_json,
    )
    if as_json:
        print_json(result.to_dict())
    else:
        print_evaluation(console(), result)
    if not result.finished:
        raise typer.Exit(Exit.UNFINISHED)
