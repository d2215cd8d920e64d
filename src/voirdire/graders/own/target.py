"""What a function, a command and a URL have in common."""

import os
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from voirdire.graders.base import Question
from voirdire.store import digest

_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSW|CREDENTIAL", re.IGNORECASE)


class GraderFailed(Exception):
    """On one program. The message says why."""


@dataclass(frozen=True, slots=True)
class GraderTarget:
    name: str
    """Stored and shown, so it holds no secret."""
    call: Callable[[Question], Awaitable[str]]
    sources: Sequence[Path] = ()
    """The files that it is made of, or none if they cannot be known."""
    secrets: Sequence[str] = ()
    times_itself: bool = False
    """Whether it keeps to the time-out for each of its own attempts."""


def public_name(shown: str, whole: str) -> str:
    """Tells apart two graders that differ only in what is not shown."""
    return shown if shown == whole else f"{shown} #{digest(whole)[:4]}"


def secrets_in_environment() -> list[str]:
    """A grader's own keys, which its errors may quote."""
    return [value for name, value in os.environ.items() if _SECRET_NAME.search(name)]
