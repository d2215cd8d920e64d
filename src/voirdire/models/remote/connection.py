"""The user's say in how a server is reached."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated

from voirdire.core.errors import InputError
from voirdire.core.options import Option


@dataclass(frozen=True, slots=True)
class Connection:
    # It can hold a password.
    base_url: Annotated[
        str | None, Option("An OpenAI-compatible server, for openai/NAME.", "URL")
    ] = field(default=None, repr=False)
    rpm: Annotated[
        float | None, Option("The most requests a minute, per model, retries included.", "N")
    ] = None
    concurrency: Annotated[int | None, Option("The most calls in flight, per model.", "N")] = None
    timeout: Annotated[float, Option("The longest wait for one reply.", "SECONDS")] = 300
    on_retry: Callable[[str], None] | None = None
    """Told of every retry, in a sentence that holds no key."""

    def __post_init__(self) -> None:
        for name in ("rpm", "concurrency", "timeout"):
            if (value := getattr(self, name)) is not None and not value > 0:
                raise InputError(f"{name} must be above zero, not {value}.")
