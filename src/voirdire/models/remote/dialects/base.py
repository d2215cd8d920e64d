"""What every chat API is reduced to."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from voirdire.models.base import Reply, Request
from voirdire.models.remote.settings import RequestSettings


@dataclass(frozen=True, slots=True)
class Completion:
    reply: Reply
    thought: bool = False
    """Whether hidden reasoning used some of the room for the reply."""


class Dialect(Protocol):
    path: str
    """What follows the base URL."""

    def headers(self, key: str) -> Mapping[str, str]:
        return bearer(key)

    def body(self, model: str, request: Request, settings: RequestSettings) -> dict[str, Any]: ...

    def read(self, document: Any) -> Completion:
        """Raises pydantic's `ValidationError` if the document has another shape."""


def bearer(key: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {key}"} if key else {}


def messages(request: Request, settings: RequestSettings) -> list[dict[str, str]]:
    if settings.system_role and request.system:
        return [
            {"role": "system", "content": request.system},
            {"role": "user", "content": request.user},
        ]
    return [{"role": "user", "content": "\n\n".join(filter(None, (request.system, request.user)))}]
