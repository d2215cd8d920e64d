"""The contract that every model keeps."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from voirdire.core.grade import Outcome


@dataclass(frozen=True, slots=True)
class Request:
    system: str
    user: str
    schema: Mapping[str, Any] | None = None
    """The JSON schema of the reply, or None for free text."""
    max_tokens: int = 1024
    """Room for the reply itself. A provider adds what its hidden reasoning needs."""


@dataclass(frozen=True, slots=True)
class Reply:
    outcome: Outcome
    text: str = ""
    detail: str = ""
    """Why the call was not answered. Never holds a key."""
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    """How many of the input tokens the provider read from its cache."""
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """What was really sent, which differs from what was meant if the server rejected that."""


class Model(Protocol):
    """Answers at temperature 0. Trouble with one call is a `Reply`; only trouble that every
    call would meet (a wrong key, a dead server) is raised, as a `VoirdireError`."""

    @property
    def name(self) -> str:
        """`provider/name`, as the user wrote it."""

    @property
    def identity(self) -> str:
        """Everything but the request that can change an answer. Stored, so it holds no key."""

    @property
    def concurrency(self) -> int:
        """How many calls are worth having in flight."""

    async def ask(self, request: Request) -> Reply: ...

    async def aclose(self) -> None: ...


def queues(model: Model) -> bool:
    """Whether calls wait their turn inside it. If so, it says itself when one is `in_flight`."""
    return getattr(model, "queues", False)


def object_schema(properties: Mapping[str, Any]) -> dict[str, Any]:
    """An object with just these keys, as strict modes want it."""
    required = list(properties)
    return {
        "type": "object",
        "properties": dict(properties),
        "required": required,
        "additionalProperties": False,
    }
