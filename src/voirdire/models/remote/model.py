"""A chat model behind HTTP: a dialect spoken over a transport, in settings the server accepts."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from voirdire.core.errors import InputError, RunStopped, VoirdireError
from voirdire.core.grade import Outcome
from voirdire.core.interruption import Abandoned
from voirdire.core.surrogates import json_bytes
from voirdire.models.base import Reply, Request
from voirdire.models.reading import UnreadableReply, after_thinking
from voirdire.models.remote.address import locate
from voirdire.models.remote.connection import Connection
from voirdire.models.remote.dialects.base import Completion
from voirdire.models.remote.faults import Fault, FaultCause
from voirdire.models.remote.self_hosted import defuse_markers, was_truncated
from voirdire.models.remote.services import Service
from voirdire.models.remote.settings import RequestSettings
from voirdire.models.remote.transport import Transport
from voirdire.models.spending_cap import ModelCosts

HOSTED_CONCURRENCY = 200
_HEAD_START = 1.0
_HOPELESS = 10
"""Different requests rejected in the same words, before any is answered."""
_HARMLESS = "Good morning."
_OUTCOMES = {
    FaultCause.FILTERED: Outcome.FILTERED,
    FaultCause.BLOCKED: Outcome.FILTERED,
    FaultCause.TOO_LONG: Outcome.TOO_LONG,
}


class RemoteModel:
    queues = True

    def __init__(self, name: str, service: Service, connection: Connection) -> None:
        address = locate(service, connection.base_url)
        self._model = name.partition("/")[2]
        self._dialect = service.dialect
        self._endpoint = address.endpoint
        self._self_hosted = address.self_hosted
        self._settings = RequestSettings()
        if not self._self_hosted:
            self._settings = RequestSettings(cap_name=service.cap_name)
        self._first_call: asyncio.Event | None = None
        self._has_answered = False
        self._rejected: dict[str, set[str]] = defaultdict(set)
        self._blocked: set[str] = set()
        """Complaints that name a filter but no finding."""
        self._probing = asyncio.Lock()
        self._probed: Reply | None = None
        own_limit = service.self_hosted_concurrency if self._self_hosted else None
        self._transport = Transport(
            self._endpoint,
            connection,
            concurrency=own_limit or HOSTED_CONCURRENCY,
            key_fix=address.key_fix,
        )
        self.meter: ModelCosts | None = None
        self.name = name
        self.identity = f"{name} at {self._endpoint.shown}"
        self.concurrency = self._transport.concurrency

    async def ask(self, request: Request) -> Reply:
        if self._self_hosted:
            request = replace(request, user=defuse_markers(request.user))
        # The first call gets a head start, to learn the settings and fill the provider's cache.
        if self._first_call is None:
            self._first_call = asyncio.Event()
        elif not self._first_call.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._first_call.wait(), _HEAD_START)
        self._stop_if_hopeless()
        try:
            reply = await self._negotiate(request)
            if reply.detail in self._blocked and not self._has_answered:
                reply = await self._confirm_filter(request, reply)
        finally:
            self._first_call.set()
        self._has_answered |= reply.outcome is not Outcome.FAILED
        if not self._has_answered and reply.detail.startswith(("HTTP 400", "HTTP 422")):
            self._rejected[reply.detail].add(request.system + request.user)
        return reply

    async def _confirm_filter(self, request: Request, reply: Reply) -> Reply:
        """What blocks a greeting too is a setting, and says nothing about the prompt."""
        async with self._probing:
            if not self._probed or self._probed.outcome is Outcome.FAILED:
                self._probed = await self._negotiate(replace(request, user=_HARMLESS))
                reply = _with_total_usage([self._probed, reply])
        if self._probed.outcome is Outcome.FILTERED:
            raise InputError(
                f"The settings at {self._endpoint.shown} block even a greeting ({reply.detail}).",
                fix="Change them with the provider, or choose another model.",
            )
        failed = self._probed.outcome is Outcome.FAILED
        return replace(reply, outcome=Outcome.FAILED) if failed else reply

    def _stop_if_hopeless(self) -> None:
        """However it is worded, a complaint that every request meets is about the settings."""
        for complaint, requests in () if self._has_answered else self._rejected.items():
            if len(requests) >= _HOPELESS:
                raise RunStopped(
                    f"{self._endpoint.shown} rejects every request ({complaint}).",
                    fix="Mend the cause, and run the same command again.",
                )

    async def aclose(self) -> None:
        await self._transport.aclose()

    async def _negotiate(self, request: Request) -> Reply:
        """Try the settings in force, then those that differ least from them."""
        in_force = self._settings
        offers, seen = deque([in_force]), {in_force}
        billed: list[Reply] = []
        while offers:
            settings = offers.popleft()
            reply, alternatives = await self._offer(request, settings)
            # Only what worked is kept, so one odd request cannot change the rest of the run.
            if reply.outcome is Outcome.ANSWERED and self._settings == in_force:
                self._settings = settings
            if reply.outcome not in (Outcome.FAILED, Outcome.TOO_LONG) or reply.input_tokens:
                billed.append(reply)
                offers.clear()
            offers.extend(other for other in alternatives if other not in seen)
            seen.update(alternatives)
            if offers:
                self._transport.announce(f"{reply.detail}; trying again with other parameters")
        return _with_total_usage(billed) if billed else reply

    async def _offer(
        self, request: Request, settings: RequestSettings
    ) -> tuple[Reply, list[RequestSettings]]:
        """The reply under `settings`, and the other settings that might do better."""
        body = self._dialect.body(self._model, request, settings)
        sent = dict(vars(settings))
        try:
            completion = await self._post(body, request.max_tokens + settings.thinking_room)
        except Fault as fault:
            outcome = _OUTCOMES.get(fault.cause, Outcome.FAILED)
            rejected = fault.cause is FaultCause.REJECTED
            if fault.cause is FaultCause.BLOCKED:
                self._blocked.add(fault.message)
            return (
                Reply(outcome, detail=fault.message, parameters=sent),
                list(settings.concessions(fault.message)) if rejected else [],
            )
        reply = completion.reply
        if self._self_hosted and was_truncated(request.system + request.user, reply.input_tokens):
            detail = f"the server read only {reply.input_tokens} tokens of the prompt"
            reply = replace(reply, outcome=Outcome.TOO_LONG, text="", detail=detail)
        answered = reply.outcome is Outcome.ANSWERED
        detail = "" if answered else self._endpoint.safe_message(reply.detail)
        text = self._endpoint.safe_answer(reply.text)
        reply = replace(reply, text=text, detail=detail, parameters=sent)
        starved = reply.outcome is Outcome.CUT_OFF and (completion.thought or not reply.text)
        return reply, list(settings.with_more_room()) if starved else []

    async def _post(self, body: dict[str, Any], room: int) -> Completion:
        if not (meter := self.meter) or not meter.price:
            return await self._transport.post(body, self._read)
        # No token is shorter than a byte, and the JSON is longer than any chat template.
        most_in = len(json_bytes(body))

        async def paying(send: Callable[[], Awaitable[Completion]]) -> Completion:
            async with meter.charging(most_in, room) as charge:
                try:
                    completion = await send()
                except (Fault, VoirdireError, asyncio.CancelledError) as error:
                    # A provider may finish, and bill, what we gave up waiting for.
                    hung = isinstance(error, Fault) and error.cause is FaultCause.HUNG
                    if not (hung or isinstance(error, Abandoned)):
                        charge.dollars = 0
                    raise
                if (reply := completion.reply).input_tokens:
                    tokens = reply.input_tokens, reply.cached_tokens, reply.output_tokens
                    charge.dollars = meter.cost(*tokens)
                return completion

        return await self._transport.post(body, self._read, paying)

    def _read(self, document: Any) -> Completion:
        try:
            completion = self._dialect.read(document)
        except ValidationError:
            raise Fault(FaultCause.BROKEN, "the reply is not a chat completion") from None
        reply = completion.reply
        try:
            answer = after_thinking(reply.text)
        except UnreadableReply as error:
            outcome = Outcome.CUT_OFF if reply.outcome is Outcome.ANSWERED else reply.outcome
            return Completion(replace(reply, outcome=outcome, text="", detail=str(error)), True)
        if answer == reply.text:
            return completion
        return Completion(replace(reply, text=answer), thought=True)


def _with_total_usage(replies: list[Reply]) -> Reply:
    if len(replies) == 1:
        return replies[0]
    return replace(
        replies[-1],
        input_tokens=sum(reply.input_tokens for reply in replies),
        output_tokens=sum(reply.output_tokens for reply in replies),
        cached_tokens=sum(reply.cached_tokens for reply in replies),
    )
