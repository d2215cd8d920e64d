"""From a model's name to the model. Nothing heavy is imported until one is opened."""

from collections.abc import Callable
from dataclasses import dataclass

from voirdire.core.errors import InputError
from voirdire.models.base import Model
from voirdire.models.remote.connection import Connection
from voirdire.plugins import Registry

__all__ = ["PROVIDERS", "TOY_MODEL", "Connection", "Provider", "open_model", "toy_notices"]

TOY_MODEL = "hf/HuggingFaceTB/SmolLM2-360M-Instruct"


@dataclass(frozen=True, slots=True)
class Provider:
    name: str
    """What comes before the slash in `provider/name`."""
    open: Callable[[str, Connection], Model]
    """Takes the whole of `provider/name`. It makes no request."""


PROVIDERS = Registry("provider", Provider)


def toy_notices(*names: str) -> tuple[str, ...]:
    return tuple(
        f"{name} is a toy. Its results say nothing of other models, and are no marks for students."
        for name in dict.fromkeys(names)
        if "/SmolLM2-" in name
    )


def open_model(name: str, connection: Connection = Connection()) -> Model:
    """Open `provider/name`. No request is made until the model is first asked."""
    prefix, _, model = name.partition("/")
    if prefix not in PROVIDERS or not model:
        raise InputError(
            f"{name!r} does not name a provider and a model.",
            fix=f"Write provider/name, where provider is one of {', '.join(PROVIDERS)}. "
            "For a server of your own, write openai/NAME and give --base-url.",
        )
    return PROVIDERS[prefix].open(name, connection)
