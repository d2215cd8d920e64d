"""Exit statuses, errors and results."""

import io
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from enum import IntEnum
from importlib import import_module
from typing import Any

import typer

from voirdire.core.visible import visible


class Exit(IntEnum):
    GATE_FAILED = 1
    BAD_INPUT = 2
    UNFINISHED = 3


def print_any_text() -> None:
    """A terminal that is not UTF-8 gets escapes for the characters that it lacks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def tell(message: str) -> None:
    typer.echo(visible(message), err=True)


def complain(message: str) -> None:
    tell(f"voirdire: {message}")


def show(
    result: Any,
    as_json: bool,
    plain: Callable[[Any], object] = lambda result: result.to_dict(),
    *,
    command: str = "",
    **options: object,
) -> None:
    """The document is in the command's package, which is the result's own unless it is named."""
    if as_json:
        print(json.dumps(plain(result), indent=1))
        return
    from voirdire.render.terminal import print_document

    package = (
        f"voirdire.commands.{command}" if command else type(result).__module__.rpartition(".")[0]
    )
    print_document(import_module(f"{package}.document").document(result, **options))


def exit_if_stopped(result: Any) -> None:
    if result.stopped:
        complain(result.stopped)
        raise typer.Exit(Exit.BAD_INPUT if result.needs_mending else Exit.UNFINISHED)


def exit_unless_finished(result: Any) -> None:
    exit_if_stopped(result)
    if not result.finished:
        raise typer.Exit(Exit.UNFINISHED)


@contextmanager
def forecast_if_dry(as_json: bool) -> Iterator[None]:
    from voirdire.models.dry_run import DryRunEnded
    from voirdire.models.prices import dollars

    try:
        yield
    except DryRunEnded as ended:
        forecasts = ended.forecasts
        total = {
            "calls": sum(each.calls for each in forecasts),
            "models": list(map(asdict, forecasts)),
        }
        sentences = [
            f"{each.model}: {each.calls:,} calls, about {each.input_tokens:,} tokens in "
            f"and {each.output_tokens:,} out, costing {dollars(each.dollars)}."
            for each in forecasts
        ]
        sentences.append(
            "No model was called. Early stopping and cached prompts take from this; retries and a "
            "model's hidden reasoning add to it. --budget sets a cap."
        )
        typer.echo(json.dumps(total, indent=1) if as_json else visible("\n".join(sentences)))
        raise typer.Exit from None
