"""`rubric propagate`."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import ValidationError

from voirdire.commands import options
from voirdire.commands.arguments import PathArgument, as_model, as_models
from voirdire.commands.rubric.arguments import as_rubric, check_judge
from voirdire.commands.rubric.kinds import PROPAGATE
from voirdire.commands.rubric.propagate import preflight
from voirdire.commands.rubric.propagate.records import PropagationPlan
from voirdire.commands.rubric.propagate.results import PropagationResult
from voirdire.commands.rubric.propagate.selection import select
from voirdire.commands.rubric.propagate.settings import PRESETS, PropagationSettings
from voirdire.commands.rubric.propagate.stages import Stages
from voirdire.core.budget import Budget
from voirdire.core.errors import InputError
from voirdire.core.options import Argument, Option
from voirdire.core.progress import SILENT, Progress
from voirdire.files.records import explain, read_toml
from voirdire.judges.rubric import JudgeRubric
from voirdire.models.base import Model
from voirdire.models.registry import TOY_MODEL, Connection, toy_notices
from voirdire.preferences import load_pairs
from voirdire.run import RUNS, Run, carry_out

TOY_POLICY = "hf/HuggingFaceTB/SmolLM2-135M-Instruct"


def rubric_propagate(
    old: Annotated[PathArgument | JudgeRubric, Argument("The rubric in use.")],
    new: Annotated[PathArgument | JudgeRubric, Argument("The edited rubric.")],
    *,
    pairs: options.Pairs,
    model: options.Judge = None,
    policy: Annotated[
        str | None, Option("The model to train. By default, a toy.", "hf/NAME")
    ] = None,
    benchmark: Annotated[
        str | None, Option("The domain that the edit was validated on.", "DOMAIN")
    ] = None,
    target: Annotated[str | None, Option("The domain where it may have drifted.", "DOMAIN")] = None,
    train_on: Annotated[str, Option("benchmark, target or mixed.", "DATA")] = "mixed",
    evaluator: Annotated[
        str | Model | None, Option("An independent judge, to compare the policies.", "M")
    ] = None,
    evaluator_url: Annotated[
        str | None, Option("The evaluator's server, if it is not the judge's.", "URL")
    ] = None,
    reward_model: Annotated[
        str | None, Option("Compare by this model's scores instead.", "NAME")
    ] = None,
    lower_is_better: Annotated[bool, Option("The reward model scores a cost.")] = False,
    best_of: Annotated[
        int | None, Option("Also compare the best of N samples. By default, 4.", "N")
    ] = None,
    labels_only: Annotated[bool, Option("Write the labels for trl, and train nothing.")] = False,
    gpus: Annotated[int, Option("Train on this many, by accelerate.", "N")] = 1,
    preset: Annotated[str, Option("default, paper or paper-full.", "NAME")] = "default",
    settings: Annotated[
        PathArgument | Mapping[str, object] | None,
        Option("A TOML file of changes to the preset.", "FILE"),
    ] = None,
    domain_field: options.DomainField = None,
    sample: Annotated[
        int | None, Option("Label at most this many pairs for training.", "N")
    ] = None,
    seed: options.Seed = 0,
    connection: options.Reach = Connection(),
    budget: options.Spend = Budget(),
    out: options.Out = None,
    progress: Progress = SILENT,
) -> PropagationResult:
    """Label pairs under two rubrics, train a policy on each by DPO, and compare the policies.

    `settings`, a TOML file or a mapping, changes the `preset`. `sample` limits the pairs that are
    labelled for training. A `reward_model` or an `evaluator` compares, or else the judge does.
    """
    check_judge(model, connection, policy=policy, evaluator=evaluator, reward_model=reward_model)
    if evaluator and reward_model:
        raise InputError("Give an evaluator or a reward model, but not both.")
    if lower_is_better and not reward_model:
        raise InputError("--lower-is-better needs a --reward-model.")
    if evaluator_url and not evaluator:
        raise InputError(
            "An evaluator's URL needs a model too.", fix="Add --evaluator openai/NAME."
        )
    later: dict[str, object] = {"--policy": policy, "--evaluator": evaluator}
    later |= {"--reward-model": reward_model, "--best-of": best_of, "--gpus": gpus != 1}
    idle = ", ".join(name for name, given in later.items() if given and labels_only)
    notices = [f"--labels-only stops before it needs {idle}."] if idle else []
    evaluator, reward_model = (None, None) if labels_only else (evaluator, reward_model)
    policy = None if labels_only else policy or TOY_POLICY
    rubrics = {"old": as_rubric(old), "new": as_rubric(new)}
    chosen = _as_settings(preset, settings, best_of=best_of, train_pairs=sample)
    loaded = load_pairs(pairs, domain_field=domain_field)
    selection = select(loaded, benchmark, target, train_on, chosen, seed)
    if benchmark and target:
        notices += loaded.left_out_beside((benchmark, target))
    if labels_only:
        selection = replace(selection, held_out=[], prompts=[])
    else:
        preflight.check_trainable(selection, chosen.training, gpus)

    model = model or TOY_MODEL
    if evaluator and evaluator_url:
        judge = as_model(model, connection, progress, budget)
        referee = as_model(evaluator, replace(connection, base_url=evaluator_url), progress, budget)
        if referee.name == judge.name and referee.identity != judge.identity:
            raise InputError(
                f"The judge and the evaluator are two models with one name, {judge.name}."
            )
    else:
        opened = as_models([model, evaluator or model], connection, progress, budget)
        judge, referee = opened[model], opened[evaluator or model]
    base = preflight.find_policy(policy) if policy else None
    comparer = preflight.find_reward_model(reward_model) if reward_model else referee
    compared_by = reward_model or referee.name
    cautions = [*toy_notices(judge.name, *((policy, compared_by) if policy else ()))]
    if policy and compared_by == judge.name:
        cautions.append(
            "The judge that made the labels also compares the policies, so the win rates are not "
            "independent. Name an --evaluator or a --reward-model."
        )
    plan = PropagationPlan(
        rubrics=rubrics,
        judge=judge.name,
        policy=policy,
        evaluator=compared_by,
        lower_is_better=lower_is_better,
        settings=chosen,
        seed=seed,
        gpus=gpus,
        notices=(*cautions, *loaded.notices, *notices),
    )

    async def work(run: Run) -> None:
        await Stages(run, plan, selection).carry_out(base, comparer)

    return carry_out(PROPAGATE, work, [judge], out or RUNS / "rubric-propagate", budget, progress)


def _as_settings(
    preset: str, changes: PathArgument | Mapping[str, object] | None, **options: int | None
) -> PropagationSettings:
    if preset not in PRESETS:
        raise InputError(f"There is no preset {preset!r}.", fix=f"Choose {', '.join(PRESETS)}.")
    values = PRESETS[preset].model_dump()
    if isinstance(changes, Mapping):
        values |= changes
    elif changes:
        values = read_toml(Path(changes), PropagationSettings, **values).model_dump()
    given = {name: value for name, value in options.items() if value is not None}
    try:
        return PropagationSettings.model_validate(values | given)
    except ValidationError as error:
        raise InputError(f"A setting is wrong: {explain(error)}") from error
