"""`--budget`, `--price` and `--dry-run`."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Annotated, Any, TypeVar

import typer
from typer import Option

import voirdire
from voirdire.cli.output import print_json, progress_bar
from voirdire.core.budget import Budget
from voirdire.core.errors import InputError
from voirdire.core.visible import visible

Result = TypeVar("Result")

Dollars = Annotated[
    float | None, Option(metavar="DOLLARS", help="Stop before the whole run can cost more.")
]
Price = Annotated[
    str | None, Option(metavar="IN,OUT", help="Dollars a million tokens, in place of list prices.")
]
DryRun = Annotated[bool, Option("--dry-run", help="Print calls, tokens and cost, and spend none.")]


def as_budget(dollars: float | None, price: str | None, dry_run: bool) -> Budget:
    if price is None:
        return Budget(dollars, None, dry_run)
    try:
        million_in, million_out = map(float, price.split(","))
    except ValueError:
        raise InputError(f"--price needs two numbers, such as 0.25,2, not {price!r}.") from None
    return Budget(dollars, (million_in, million_out), dry_run)


def carry_out(
    command: Callable[..., Result], *arguments: Any, budget: Budget, as_json: bool, **options: Any
) -> Result:
    """Run it under a progress bar. A dry run prints its estimate instead, and exits."""
    with progress_bar() as progress:
        if not budget.dry_run:
            return command(*arguments, budget=budget, progress=progress, **options)
        forecasts = voirdire.estimate(
            command, *arguments, budget=budget, progress=progress, **options
        )
    if as_json:
        print_json(
            {"calls": sum(each.calls for each in forecasts), "models": list(map(asdict, forecasts))}
        )
        raise typer.Exit
    from voirdire.models.prices import dollars

    for each in forecasts:
        typer.echo(
            f"{visible(each.model)}: {each.calls:,} calls, about {each.input_tokens:,} tokens in "
            f"and {each.output_tokens:,} out, costing {dollars(each.dollars)}."
        )
    typer.echo(
        "No model was called. Early stopping and cached prompts take from this; retries and a "
        "model's hidden reasoning add to it. --budget sets a cap."
    )
    raise typer.Exit
