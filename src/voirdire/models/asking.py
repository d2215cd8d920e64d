"""Asking a model for an object: each distinct question once, with the answer stored at once."""

from asyncio import CancelledError
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from voirdire.core.concurrency import KeyedLock
from voirdire.core.errors import RunStopped, VoirdireError
from voirdire.core.grade import Outcome, Ungraded
from voirdire.core.interruption import Abandoned, in_flight
from voirdire.core.surrogates import encodable
from voirdire.models.base import Model, Reply, Request, queues
from voirdire.models.dry_run import imagined_reply
from voirdire.models.reading import UnreadableReply, read_object
from voirdire.models.remote.faults import was_no_filter
from voirdire.store import Store, digest

WORTH_ASKING_AGAIN = frozenset({Outcome.FAILED, Outcome.UNREADABLE, Outcome.CUT_OFF})
_TRIES = 2

Reader = Callable[[str], dict[str, Any]]
"""Raises `UnreadableReply`."""


@dataclass(frozen=True, slots=True)
class Answer:
    value: dict[str, Any]
    reply: str


@dataclass(slots=True)
class Usage:
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """What the last call really sent."""
    fruitful: bool = False
    """Whether any question has been settled, by a call or from the store."""
    trouble: VoirdireError | None = None
    """Why the latest call settled nothing."""


class Asker:
    def __init__(self, model: Model, store: Store, *, dry_run: bool = False) -> None:
        self.model = model
        self.usage = Usage()
        self._store = store
        self._imagined: set[str] | None = set() if dry_run else None
        self._identity = model.identity
        self._locks = KeyedLock()

    async def ask(
        self, request: Request, repeat: int = 0, *, read: Reader | None = None
    ) -> Answer | Ungraded:
        """Another `repeat` number makes the same question a new one, to measure noise.

        The reply is read by the request's schema, unless `read` does it."""
        read = read or partial(read_object, schema=request.schema or {})
        key = digest(self._identity, request, repeat)
        async with self._locks.turn(key):
            reply = self._store.recall(key, Reply)
            if reply and not (reply.outcome is Outcome.FILTERED and was_no_filter(reply.detail)):
                self.usage.fruitful = True
                return _read(reply, read)
            if self._imagined is not None:
                reply = imagined_reply(request)
                if key not in self._imagined:
                    self._imagined.add(key)
                    self._count(reply)
                return _read(reply, read)
            for _ in range(_TRIES):
                reply = await self._call(request)
                answer = _read(reply, read)
                if isinstance(answer, Answer) or answer.outcome not in WORTH_ASKING_AGAIN:
                    self._store.remember(key, reply)
                    self.usage.fruitful = True
                    break
                self.usage.trouble = RunStopped(f"{self.model.name} failed ({answer.reason}).")
                if answer.outcome is Outcome.FAILED:
                    break  # the transport has retried already
                if answer.outcome is Outcome.CUT_OFF:
                    request = replace(request, max_tokens=4 * request.max_tokens)
            return answer

    async def _call(self, request: Request) -> Reply:
        try:
            async with nullcontext() if queues(self.model) else in_flight():
                reply = await self.model.ask(request)
        except Abandoned:
            self.usage.calls += 1
            raise CancelledError from None  # Task groups and time-outs know no subclass.
        except VoirdireError as error:
            self.usage.trouble = error
            raise
        self._count(reply)
        return replace(reply, text=encodable(reply.text), detail=encodable(reply.detail))

    def _count(self, reply: Reply) -> None:
        self.usage.calls += 1
        self.usage.input_tokens += reply.input_tokens
        self.usage.output_tokens += reply.output_tokens
        self.usage.parameters = reply.parameters or self.usage.parameters


def _read(reply: Reply, read: Reader) -> Answer | Ungraded:
    if reply.outcome is not Outcome.ANSWERED:
        return Ungraded(reply.outcome, reply.detail, reply.text)
    try:
        return Answer(read(reply.text), reply.text)
    except UnreadableReply as error:
        return Ungraded(Outcome.UNREADABLE, str(error), reply.text)
