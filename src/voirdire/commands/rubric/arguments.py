"""What the `rubric` functions share."""

from pathlib import Path

from voirdire.commands.arguments import PathArgument
from voirdire.core.errors import InputError
from voirdire.judges.rubric import JudgeRubric


def as_rubric(rubric: PathArgument | JudgeRubric) -> JudgeRubric:
    return rubric.usable() if isinstance(rubric, JudgeRubric) else JudgeRubric.read(Path(rubric))


def refuse_given(reason: str, **options: object) -> None:
    """Of options that would have no effect. One that was left out is None or False."""
    given = [name for name, value in options.items() if value is not None and value is not False]
    if given:
        names = ", ".join(f"--{name.replace('_', '-')}" for name in given)
        raise InputError(f"{names} cannot be used {reason}.")


def refuse_several(**models: object) -> None:
    for name, model in models.items():
        if isinstance(model, list | tuple | set):
            raise InputError(f"`{name}` takes one model here.", fix="Run it once for each.")
