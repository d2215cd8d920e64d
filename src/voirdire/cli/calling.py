"""The options of every command that calls a model."""

import inspect
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

import voirdire
from voirdire.cli import options
from voirdire.cli.output import print_json, progress_bar
from voirdire.core.budget import Budget
from voirdire.core.errors import InputError
from voirdire.core.visible import visible
from voirdire.models.remote.connection import Connection

if TYPE_CHECKING:
    from voirdire.models.dry_run import Forecast


@dataclass(frozen=True)
class Calling:
    base_url: options.BaseUrl = None
    rpm: Annotated[
        float | None, Option(metavar="N", help="The most requests a minute, per model.")
    ] = None
    concurrency: Annotated[
        int | None, Option(metavar="N", help="The most calls in flight, per model.")
    ] = None
    timeout: Annotated[float, Option(metavar="SECONDS", help="The longest wait for one reply.")] = (
        Connection().timeout
    )
    budget: Annotated[
        float | None, Option(metavar="DOLLARS", help="A cap on all spending in the run's folder.")
    ] = None
    price: Annotated[
        str | None,
        Option(metavar="IN,OUT", help="Dollars a million tokens, in place of list prices."),
    ] = None
    dry_run: Annotated[
        bool, Option("--dry-run", help="Print calls, tokens and cost, and spend none.")
    ] = False
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="The run's folder. By default, under voirdire-runs/."),
    ] = None
    as_json: options.Json = False

    def carry_out[Result](
        self, command: Callable[..., Result], *arguments: Any, **named: Any
    ) -> Result:
        """Run it under a progress bar. A dry run prints its estimate instead, and exits."""
        named |= {
            "connection": Connection(self.base_url, self.rpm, self.concurrency, self.timeout),
            "budget": Budget(self.budget, _two_prices(self.price) if self.price else None),
            "out": self.out,
        }
        with progress_bar() as progress:
            if not self.dry_run:
                return command(*arguments, progress=progress, **named)
            forecasts = voirdire.estimate(command, *arguments, progress=progress, **named)
        _print_forecasts(forecasts, self.as_json)
        raise typer.Exit


def calls_models(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of `Calling` in place of the command's first parameter."""
    shared = inspect.signature(Calling).parameters

    @wraps(command)
    def with_options(**given: Any) -> None:
        command(Calling(**{name: given.pop(name) for name in shared}), **given)

    parameters = [*inspect.signature(command).parameters.values(), *shared.values()][1:]
    vars(with_options)["__signature__"] = inspect.Signature(parameters)
    with_options.__annotations__ = {each.name: each.annotation for each in parameters}
    return with_options


def _two_prices(text: str) -> tuple[float, float]:
    try:
        million_in, million_out = map(float, text.split(","))
    except ValueError:
        raise InputError(f"--price needs two numbers, such as 0.25,2, not {text!r}.") from None
    return million_in, million_out


def _print_forecasts(forecasts: list[Forecast], as_json: bool) -> None:
    from voirdire.models.prices import dollars

    if as_json:
        calls = sum(each.calls for each in forecasts)
        print_json({"calls": calls, "models": list(map(asdict, forecasts))})
        return
    for each in forecasts:
        typer.echo(
            f"{visible(each.model)}: {each.calls:,} calls, about {each.input_tokens:,} tokens in "
            f"and {each.output_tokens:,} out, costing {dollars(each.dollars)}."
        )
    typer.echo(
        "No model was called. Early stopping and cached prompts take from this; retries and a "
        "model's hidden reasoning add to it. --budget sets a cap."
    )
