"""`estimate`: the dry run of any command that calls a model."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from voirdire.core.budget import Budget
from voirdire.models.dry_run import DryRunEnded, Forecast


def estimate(
    command: Callable[..., object], *arguments: Any, budget: Budget = Budget(), **options: Any
) -> list[Forecast]:
    """The calls, tokens and cost that `command(*arguments, **options)` still needs, by model.

    No model is called. Programs are compiled and tested, and the real run reuses that work.
    """
    try:
        command(*arguments, budget=replace(budget, dry_run=True), **options)
    except DryRunEnded as ended:
        return ended.forecasts
    return []
