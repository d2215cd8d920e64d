"""`rubric eval`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import voirdire
from voirdire.cli.calling import Calling, calls_models
from voirdire.cli.output import Exit, print_json
from voirdire.cli.pairs import DomainField, Pairs, PairSample


@calls_models
def evaluate(
    calling: Calling,
    rubrics: Annotated[list[Path], Argument(metavar="RUBRIC...", help="Several vote.")],
    pairs: Pairs,
    model: Annotated[
        list[str] | None, Option(metavar="M", help="provider/name. Repeat it, and the models vote.")
    ] = None,
    sample: PairSample = None,
    domain_field: DomainField = None,
    seed: Annotated[int, Option(metavar="N", help="Decides the sample.")] = 0,
) -> None:
    """Measure how often a judge agrees with the labels, by domain."""
    from voirdire.commands.rubric.eval.document import document
    from voirdire.render.terminal import print_document

    result = calling.carry_out(
        voirdire.rubric_eval,
        rubrics,
        pairs,
        model=model,
        sample=sample,
        domain_field=domain_field,
        seed=seed,
    )
    if calling.as_json:
        print_json(result.to_dict())
    else:
        print_document(document(result))
    if not result.finished:
        raise typer.Exit(Exit.UNFINISHED)
