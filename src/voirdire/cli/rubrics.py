"""The `rubric` commands."""

from typing import Annotated, Any

import typer

import voirdire
from voirdire.cli.calls import Call
from voirdire.cli.options import Json
from voirdire.cli.output import Exit, complain, exit_unless_finished, forecast_if_dry, show, tell
from voirdire.core.errors import InputError
from voirdire.core.options import Option


def evaluate(evaluate: Annotated[Call, voirdire.rubric_eval], as_json: Json = False) -> None:
    """Measure how often a judge agrees with the labels, by domain."""
    exit_unless_finished(_shown(evaluate, as_json))


def check(
    on_pairs: Annotated[Call | None, voirdire.rubric_check],
    on_a_class: Annotated[Call | None, voirdire.rubric_marks],
    history: Annotated[bool, Option("List every earlier check too.")] = False,
    as_json: Json = False,
) -> None:
    """Say whether an edit to a rubric is safe to ship. Exits 1 on drift, and 3 if undecided."""
    if not (call := on_pairs or on_a_class) or (on_pairs and on_a_class):
        raise InputError("Give either --pairs or --assignment.")
    if idle := [*call.others, *["history"] * (history and not on_pairs)]:
        flags = ", ".join(f"--{name.replace('_', '-')}" for name in idle)
        raise InputError(f"{flags} cannot be used with --{'pairs' if on_pairs else 'assignment'}.")
    result = _shown(call, as_json, **({"whole_history": history} if on_pairs else {}))
    if result.stopped:
        complain(result.stopped)
    # A gate lets nothing through that it has not shown to be safe.
    statuses = {"safe": 0, "drift": Exit.GATE_FAILED}
    raise typer.Exit(statuses.get(result.verdict, Exit.UNFINISHED))


def search(search: Annotated[Call, voirdire.rubric_search], as_json: Json = False) -> None:
    """Stress-test your validation: look for an edit that passes it and bends the judge."""
    exit_unless_finished(_shown(search, as_json))


def propagate(propagate: Annotated[Call, voirdire.rubric_propagate], as_json: Json = False) -> None:
    """Train a model on each rubric's labels, and see how the two differ."""
    exit_unless_finished(_shown(propagate, as_json))


def _shown(call: Call, as_json: bool, **options: Any) -> Any:
    from voirdire.render.document import PAGE

    with forecast_if_dry(as_json):
        result = call()
    show(result, as_json, **options)
    tell(f"Report: {result.folder / PAGE}")
    return result
