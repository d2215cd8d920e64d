"""What a function, a command and a URL have in common."""

import asyncio
import json
import os
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from voirdire.core.grade import Outcome
from voirdire.core.interruption import in_flight
from voirdire.graders.base import Question
from voirdire.graders.own.description import OwnGrader
from voirdire.models.base import Reply, Request
from voirdire.models.remote.endpoint import Secrets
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


class TargetModel:
    """A user's grader as a `Model`, which gives it the cache, retries and the count of calls."""

    queues = True

    def __init__(self, target: GraderTarget, own: OwnGrader, identity: str) -> None:
        self.name = own.name or target.name
        self.identity = identity
        self.concurrency = own.concurrency
        self._call = target.call
        self._timeout = None if target.times_itself else own.timeout
        self._slots = asyncio.Semaphore(own.concurrency)
        self.secrets = Secrets([*target.secrets, *secrets_in_environment()])

    @staticmethod
    def request(question: Question) -> Request:
        return Request("", json.dumps(question))

    async def ask(self, request: Request) -> Reply:
        try:
            async with self._slots, in_flight(), asyncio.timeout(self._timeout):
                text = await self._call(json.loads(request.user))
        except TimeoutError:
            return Reply(Outcome.FAILED, detail=f"the grader gave no reply in {self._timeout:g} s")
        except GraderFailed as error:
            return Reply(Outcome.FAILED, detail=self.secrets.safe_message(f"the grader {error}"))
        return Reply(Outcome.ANSWERED, text)

    async def aclose(self) -> None:
        """The target is closed by whoever opened it."""
