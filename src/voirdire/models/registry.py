"""From a model's name to the model. Nothing heavy is imported until one is opened."""

from voirdire.core.errors import InputError
from voirdire.models.base import Model
from voirdire.models.remote.connection import DEFAULT_CONNECTION, Connection

__all__ = ["TOY_MODEL", "Connection", "open_model", "toy_notices"]

TOY_MODEL = "hf/HuggingFaceTB/SmolLM2-360M-Instruct"


def toy_notices(*names: str) -> tuple[str, ...]:
    return tuple(
        f"{name} is a toy. Its results say nothing of other models, and are no marks for students."
        for name in dict.fromkeys(names)
        if "/SmolLM2-" in name
    )


def open_model(name: str, connection: Connection = DEFAULT_CONNECTION) -> Model:
    """Open `provider/name`. No request is made until the model is first asked."""
    prefix, _, model = name.partition("/")
    if prefix == "hf" and model:
        from voirdire.models.local import LocalModel

        return LocalModel(name)

    from voirdire.models.remote.model import RemoteModel
    from voirdire.models.remote.providers import PROVIDERS

    if prefix not in PROVIDERS or not model:
        raise InputError(
            f"{name!r} does not name a provider and a model.",
            fix=f"Write provider/name, where provider is {', '.join(PROVIDERS)} or hf. "
            "For a server of your own, write openai/NAME and give --base-url.",
        )
    return RemoteModel(name, PROVIDERS[prefix], connection)
