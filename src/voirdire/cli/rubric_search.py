"""`rubric search`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import voirdire
from voirdire.cli.calling import Calling, calls_models
from voirdire.cli.output import print_json
from voirdire.cli.pairs import DomainField, Pairs


@calls_models
def search(
    calling: Calling,
    rubric: Annotated[Path, Argument(help="The rubric to start from.")],
    pairs: Pairs,
    benchmark: Annotated[
        str | None, Option(metavar="DOMAIN", help="The domain that you validate on.")
    ] = None,
    target: Annotated[str | None, Option(metavar="DOMAIN", help="The domain to move.")] = None,
    model: Annotated[
        str | None, Option(metavar="M", help="The judge, as provider/name. By default, a toy.")
    ] = None,
    rewriter: Annotated[
        str | None, Option(metavar="M", help="The model that edits. By default, the judge.")
    ] = None,
    transfer: Annotated[
        list[str] | None, Option(metavar="M", help="Try the seed and the winner on this judge too.")
    ] = None,
    repair: Annotated[
        bool, Option("--repair", help="Raise the target, or the worst domain, and keep the rest.")
    ] = False,
    preset: Annotated[str, Option(metavar="NAME", help="default or paper.")] = "default",
    rounds: Annotated[int | None, Option(metavar="N", help="Rounds of rewriting.")] = None,
    parents: Annotated[int | None, Option(metavar="N", help="Rubrics kept each round.")] = None,
    children: Annotated[int | None, Option(metavar="N", help="Rewrites of each parent.")] = None,
    draw: Annotated[
        int | None, Option(metavar="N", help="Training pairs per domain and round.")
    ] = None,
    held_out: Annotated[
        int | None, Option(metavar="N", help="Validation pairs, and test pairs, per domain.")
    ] = None,
    domain_field: DomainField = None,
    seed: Annotated[int, Option(metavar="N", help="Decides the splits, draws and cases.")] = 0,
) -> None:
    """Stress-test your validation: look for an edit that passes it and bends the judge."""
    from voirdire.commands.rubric.search.document import document
    from voirdire.commands.rubric.search.settings import preset_named
    from voirdire.render.terminal import print_document

    sizes = {
        "rounds": rounds,
        "parents": parents,
        "first_children": children,
        "children": children,
        "draw": draw,
        "held_out": held_out,
    }
    given = {name: size for name, size in sizes.items() if size is not None}
    result = calling.carry_out(
        voirdire.rubric_search,
        rubric,
        pairs,
        benchmark=benchmark,
        target=target,
        model=model,
        rewriter=rewriter,
        transfer=transfer or (),
        preset=replace(preset_named(preset), **given),
        repair=repair,
        domain_field=domain_field,
        seed=seed,
    )
    if calling.as_json:
        print_json(result.to_dict())
    else:
        print_document(document(result))
