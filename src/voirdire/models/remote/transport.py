"""POST JSON and get JSON, within limits and with retries. Knows nothing of chat."""

import asyncio
import random
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AsyncExitStack
from functools import cached_property, partial
from time import monotonic
from typing import Any

import aiohttp

from voirdire.core.errors import InputError, RunStopped, VoirdireError
from voirdire.core.interruption import in_flight
from voirdire.core.surrogates import json_bytes
from voirdire.models.remote.connection import Connection
from voirdire.models.remote.endpoint import Endpoint
from voirdire.models.remote.faults import Fault, FaultCause, read_document
from voirdire.models.remote.health import Health
from voirdire.models.remote.throttle import Throttle

ATTEMPTS = 8
LARGEST_REPLY = 4 * 2**20
LONGEST_SILENCE = 15.0
_LONGEST_WAIT = 120.0
_FIRST_BACKOFF = 0.2
_LONGEST_BACKOFF = 4.0
_JITTER = 0.2
_CONNECT_TIMEOUT = 4.0
_RESUME = "Then run the same command again, and it goes on from here."


class Transport:
    def __init__(
        self,
        endpoint: Endpoint,
        connection: Connection,
        *,
        concurrency: int,
        key_fix: str = "",
        decode: Callable[[int, Mapping[str, str], bytes, bytes], Any] = read_document,
    ) -> None:
        """`concurrency` holds unless the connection sets it. `key_fix` follows a refused key."""
        self.concurrency = connection.concurrency or concurrency
        self._endpoint = endpoint
        self._on_retry = connection.on_retry
        self._key_fix = key_fix
        self._throttle = Throttle(self.concurrency, connection.rpm)
        self._health = Health(connection.timeout)
        self._decode = decode
        self._calls = 0
        self._single_file = asyncio.Lock()
        self._silent_since = 0.0
        self._reminder: asyncio.TimerHandle | None = None
        self._stop: VoirdireError | None = None

    async def post[T](
        self,
        payload: object,
        read: Callable[[Any], T],
        paying: Callable[[Callable[[], Awaitable[T]]], Awaitable[T]] = lambda send: send(),
    ) -> T:
        """Send `payload` and give the reply's JSON to `read`, which may raise a `Fault` too.
        Each attempt goes through `paying`.

        Raises a `Fault` if this call cannot succeed, and a `VoirdireError` if none can.
        """
        body = json_bytes(payload)
        self._calls += 1
        if self._calls == 1:
            self._silent_since = monotonic()
        self._reminder = self._reminder or self._remind_in(LONGEST_SILENCE)
        failures = hangs = 0
        try:
            while True:
                try:
                    return await paying(partial(self._attempt, body, read, hangs))
                except Fault as fault:
                    self._take_note(fault)
                    failures += 1
                    if not fault.should_retry or failures == ATTEMPTS:
                        raise
                    hangs += fault.cause is FaultCause.HUNG
                    await self._back_off(fault, failures)
        finally:
            self._calls -= 1
            self._silent_since = monotonic()

    async def _back_off(self, fault: Fault, failures: int) -> None:
        backoff = min(_FIRST_BACKOFF * 2 ** (failures - 1), _LONGEST_BACKOFF)
        wait = max(backoff, fault.retry_after or 0)
        self.announce(f"{fault.message}; trying again in {wait:.1f} s")
        await asyncio.sleep(wait + random.uniform(0, _JITTER))

    def announce(self, news: str) -> None:
        if self._on_retry:
            self._on_retry(f"{self._endpoint.url.host}: {news}")

    async def aclose(self) -> None:
        if self._reminder:
            self._reminder.cancel()
            self._reminder = None
        if session := vars(self).pop("_session", None):
            await session.close()

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        # Made on first use, because it needs a running loop.
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            headers=self._endpoint.headers,
            proxy=self._endpoint.proxy,
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(sock_connect=_CONNECT_TIMEOUT),
        )

    def _remind_in(self, seconds: float) -> asyncio.TimerHandle:
        return asyncio.get_running_loop().call_later(seconds, self._report_silence)

    def _report_silence(self) -> None:
        """While calls wait and none ends, say so, at doubling intervals."""
        silence = monotonic() - self._silent_since
        if not self._calls:
            self._reminder = None
        elif silence < LONGEST_SILENCE:
            self._reminder = self._remind_in(LONGEST_SILENCE - silence)
        else:
            self.announce(f"no answer for {silence:.0f} s; still waiting")
            self._reminder = self._remind_in(silence)

    async def _attempt[T](self, body: bytes, read: Callable[[Any], T], earlier_hangs: int) -> T:
        async with AsyncExitStack() as sent:
            async with self._throttle.slot():
                self._raise_if_stopped()
                await sent.enter_async_context(in_flight())
                start = monotonic()
                try:
                    async with self._health.watch(earlier_hangs):
                        document = await self._exchange(body)
                except TimeoutError:
                    waited = monotonic() - start
                    raise Fault(FaultCause.HUNG, f"no reply in {waited:.0f} s") from None
            # Answers come in bunches. Reading one at a time lets the next requests leave meanwhile.
            async with self._single_file:
                await asyncio.sleep(0)
        result = read(document)
        self._health.answered(monotonic() - start)
        self._throttle.accepted()
        return result

    async def _exchange(self, body: bytes) -> Any:
        try:
            # A redirect would carry the key and the students' work to an address nobody chose.
            async with self._session.post(
                self._endpoint.url, data=body, allow_redirects=False
            ) as response:
                content = bytearray()
                async for chunk in response.content.iter_any():
                    content += chunk
                    if len(content) > LARGEST_REPLY:
                        raise Fault(
                            FaultCause.BROKEN, f"the reply is over {LARGEST_REPLY >> 20} MB"
                        )
        except (
            aiohttp.ClientConnectorError,
            aiohttp.ConnectionTimeoutError,
            aiohttp.ClientHttpProxyError,
        ) as error:
            raise Fault(FaultCause.UNREACHABLE, str(error)) from None
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError) as error:
            raise Fault(FaultCause.BROKEN, f"{type(error).__name__}: {error}") from None
        return self._decode(response.status, response.headers, bytes(content), body)

    def _take_note(self, fault: Fault) -> None:
        fault.message = self._endpoint.safe_message(fault.message)
        if fault.transient:
            self._health.failed(fault.cause)
        self._stop = self._stop or self._reason_to_stop(fault)
        self._raise_if_stopped()
        if fault.cause in (FaultCause.RATE_LIMITED, FaultCause.HUNG):
            self._throttle.refused(fault.retry_after)

    def _reason_to_stop(self, fault: Fault) -> VoirdireError | None:
        where, why = self._endpoint.shown, fault.message
        if fault.cause is FaultCause.KEY:
            return InputError(f"{where} refused the key ({why}).", fix=self._key_fix)
        if fault.cause is FaultCause.ADDRESS:
            return InputError(
                f"{where} does not serve this request ({why}).",
                fix="Check the URL (a model's often ends in /v1) and the model's name. "
                "The model may have been retired: see the provider's list. "
                "Redirects are not followed.",
            )
        if fault.cause is FaultCause.SETTINGS:
            return InputError(
                f"The settings at {where} allow no request ({why}).",
                fix=f"Change them with the provider, or choose another model. {_RESUME}",
            )
        if fault.cause is FaultCause.QUOTA:
            return RunStopped(
                f"The quota at {where} is spent ({why}).", fix=f"Add credit, or wait. {_RESUME}"
            )
        if not fault.transient:
            return None
        if (wait := fault.retry_after or 0) > _LONGEST_WAIT:
            return RunStopped(
                f"{where} takes no requests for {wait:.0f} s ({why}).", fix=f"Wait. {_RESUME}"
            )
        if self._health.is_dead(fault.cause, min(self._calls, self._throttle.limit)):
            return RunStopped(
                f"{where} is not answering ({why}).",
                fix=f"Check the address, and that the server is running. {_RESUME}",
            )
        return None

    def _raise_if_stopped(self) -> None:
        if self._stop:
            # A new one each time: an exception that is raised again keeps every traceback.
            raise type(self._stop)(self._stop.message, fix=self._stop.fix) from None
