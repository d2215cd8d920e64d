"""`rubric check`."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import voirdire
from voirdire.cli.calling import Calling, calls_models
from voirdire.cli.output import Exit, print_json
from voirdire.cli.pairs import DomainField, Pairs, PairSample
from voirdire.core.errors import InputError

_POINTS = 100


@calls_models
def check(
    calling: Calling,
    old: Annotated[Path, Argument(help="The rubric in use.")],
    new: Annotated[Path, Argument(help="The edited rubric.")],
    pairs: Pairs = [],  # noqa: B006 (Typer copies it)
    assignment: Annotated[
        Path | None, Option(metavar="SOURCE", help="Compare two code-grading rubrics on a class.")
    ] = None,
    model: Annotated[
        str | None, Option(metavar="M", help="The judge, as provider/name. By default, a toy.")
    ] = None,
    labels: Annotated[
        Path | None, Option(metavar="FILE", help="A filled sheet, if not the one in the folder.")
    ] = None,
    tolerance: Annotated[float, Option(metavar="POINTS", help="The loss that is still safe.")] = 5,
    batch: Annotated[
        int | None, Option(metavar="N", help="Labels to ask for, per domain. By default, 100.")
    ] = None,
    benchmark: Annotated[
        str | None, Option(metavar="DOMAIN", help="Test the paper's condition against this one.")
    ] = None,
    epsilon: Annotated[
        float | None, Option(metavar="POINTS", help="The benchmark's allowed fall. By default, 5.")
    ] = None,
    tau: Annotated[
        float | None,
        Option(metavar="POINTS", help="The fall that counts on a target. By default, 5."),
    ] = None,
    full: Annotated[bool, Option("--full", help="Judge every pair, with no early stop.")] = False,
    domain_field: DomainField = None,
    sample: PairSample = None,
    seed: Annotated[int, Option(metavar="N", help="Decides the order of the pairs.")] = 0,
    history: Annotated[bool, Option("--history", help="List every earlier check too.")] = False,
) -> None:
    """Say whether an edit to a rubric is safe to ship. Exits 1 on drift, and 3 if undecided."""
    from voirdire.commands.rubric.arguments import refuse_given
    from voirdire.commands.rubric.check.document import document
    from voirdire.render.terminal import print_document

    if bool(pairs) == bool(assignment):
        raise InputError("Give either --pairs or --assignment.")
    shared: dict[str, Any] = {
        "model": model,
        "sample": sample,
        "seed": seed,
    }
    for_pairs: dict[str, Any] = {
        "labels": labels,
        "batch": batch,
        "benchmark": benchmark,
        "epsilon": epsilon and epsilon / _POINTS,
        "tau": tau and tau / _POINTS,
        "full": full,
        "domain_field": domain_field,
    }
    if assignment:
        from voirdire.commands.rubric.marks.document import document as marks_document

        refuse_given("with --assignment, only with --pairs", **for_pairs, history=history)
        shift = calling.carry_out(
            voirdire.rubric_marks, old, new, assignment, tolerance=tolerance, **shared
        )
        if calling.as_json:
            print_json(shift.to_dict())
        else:
            print_document(marks_document(shift))
        raise typer.Exit(_status(shift.verdict))
    result = calling.carry_out(
        voirdire.rubric_check,
        old,
        new,
        pairs,
        tolerance=tolerance / _POINTS,
        **{name: value for name, value in for_pairs.items() if value is not None},
        **shared,
    )
    if calling.as_json:
        print_json(result.to_dict())
    else:
        print_document(document(result, whole_history=history))
    raise typer.Exit(_status(result.verdict))


def _status(verdict: str) -> int:
    """A gate lets nothing through that it has not shown to be safe."""
    return {"safe": 0, "drift": Exit.GATE_FAILED}.get(verdict, Exit.UNFINISHED)
