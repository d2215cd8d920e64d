"""`rubric propagate`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import voirdire
from voirdire.cli.calling import Calling, calls_models
from voirdire.cli.output import Exit, print_json
from voirdire.cli.pairs import DomainField, Pairs


@calls_models
def propagate(
    calling: Calling,
    old: Annotated[Path, Argument(help="The rubric as it was.")],
    new: Annotated[Path, Argument(help="The rubric as edited.")],
    pairs: Pairs,
    model: Annotated[
        str | None, Option(metavar="M", help="The judge that labels. By default, a toy.")
    ] = None,
    policy: Annotated[
        str | None, Option(metavar="hf/NAME", help="The model to train. By default, a toy.")
    ] = None,
    benchmark: Annotated[
        str | None, Option(metavar="DOMAIN", help="The domain that the edit was validated on.")
    ] = None,
    target: Annotated[
        str | None, Option(metavar="DOMAIN", help="The domain where it may have drifted.")
    ] = None,
    train_on: Annotated[str, Option(metavar="DATA", help="benchmark, target or mixed.")] = "mixed",
    evaluator: Annotated[
        str | None, Option(metavar="M", help="An independent judge, to compare the policies.")
    ] = None,
    evaluator_url: Annotated[
        str | None, Option(metavar="URL", help="The evaluator's server, if it is not the judge's.")
    ] = None,
    reward_model: Annotated[
        str | None, Option(metavar="NAME", help="Compare by this model's scores instead.")
    ] = None,
    lower_is_better: Annotated[
        bool, Option("--lower-is-better", help="The reward model scores a cost.")
    ] = False,
    best_of: Annotated[
        int | None, Option(metavar="N", help="Also compare the best of N samples. By default, 4.")
    ] = None,
    labels_only: Annotated[
        bool, Option("--labels-only", help="Write the labels for trl, and train nothing.")
    ] = False,
    gpus: Annotated[int, Option(metavar="N", help="Train on this many, by accelerate.")] = 1,
    preset: Annotated[
        str, Option(metavar="NAME", help="default, paper or paper-full.")
    ] = "default",
    settings: Annotated[
        Path | None, Option(metavar="FILE", help="A TOML file of changes to the preset.")
    ] = None,
    sample: Annotated[
        int | None, Option(metavar="N", help="Label at most this many pairs for training.")
    ] = None,
    domain_field: DomainField = None,
    seed: Annotated[int, Option(metavar="N", help="Decides splits, training and samples.")] = 0,
) -> None:
    """Train a model on each rubric's labels, and see how the two differ."""
    from voirdire.commands.rubric.propagate.document import document
    from voirdire.render.terminal import print_document

    result = calling.carry_out(
        voirdire.rubric_propagate,
        old,
        new,
        pairs=pairs,
        model=model,
        policy=policy,
        benchmark=benchmark,
        target=target,
        train_on=train_on,
        evaluator=evaluator,
        evaluator_url=evaluator_url,
        reward_model=reward_model,
        lower_is_better=lower_is_better,
        best_of=best_of,
        labels_only=labels_only,
        gpus=gpus,
        preset=preset,
        settings=settings,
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
