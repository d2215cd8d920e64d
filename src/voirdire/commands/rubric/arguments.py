"""What the `rubric` functions share."""

from pathlib import Path

from voirdire.commands.arguments import PathArgument, check_base_url
from voirdire.core.errors import InputError
from voirdire.judges.rubric import JudgeRubric
from voirdire.models.registry import Connection


def as_rubric(rubric: PathArgument | JudgeRubric) -> JudgeRubric:
    return rubric.usable() if isinstance(rubric, JudgeRubric) else JudgeRubric.read(Path(rubric))


def check_judge(model: object, connection: Connection, **other_models: object) -> None:
    for name, each in ({"model": model} | other_models).items():
        if isinstance(each, list | tuple | set):
            raise InputError(f"`{name}` takes one model here.", fix="Run it once for each.")
    check_base_url(connection, model)
