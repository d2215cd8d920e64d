"""The user's say in how a server is reached."""

from collections.abc import Callable
from dataclasses import dataclass, field

from voirdire.core.errors import InputError


@dataclass(frozen=True, slots=True)
class Connection:
    base_url: str | None = field(default=None, repr=False)  # it can hold a password
    rpm: float | None = None
    """Requests a minute, retries included. None sets no limit."""
    concurrency: int | None = None
    """The most calls in flight. None leaves it to the provider."""
    timeout: float = 300.0
    """The most seconds that one attempt may take."""
    on_retry: Callable[[str], None] | None = None
    """Told of every retry, in a sentence that holds no key."""

    def __post_init__(self) -> None:
        for name in ("rpm", "concurrency", "timeout"):
            if (value := getattr(self, name)) is not None and not value > 0:
                raise InputError(f"{name} must be above zero, not {value}.")


DEFAULT_CONNECTION = Connection()
