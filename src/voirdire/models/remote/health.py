"""Tells a slow answer from a hung one, and a flaky server from a dead one."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic

from voirdire.models.remote.faults import FaultCause

SHORTEST_HANG = 10.0
_HANG_FACTOR = 5  # times the slowest answer so far
_FAILURES_PER_CALL = 4
_SPARE_FAILURES = 20  # more than one or two requests that crash a living server can cause
_SHORT_PATIENCE = 2.0
_OUTAGE_PATIENCE = 30.0
_RATE_LIMIT_PATIENCE = 180.0


class Health:
    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._slowest: float | None = None
        self._failures = 0
        self._failing_since = 0.0
        self._patience = 0.0

    @asynccontextmanager
    async def watch(self, earlier_hangs: int) -> AsyncIterator[None]:
        """Raise `TimeoutError` once an attempt has taken far longer than this server's answers."""
        loop = asyncio.get_running_loop()
        start = monotonic()
        timer: asyncio.TimerHandle

        def check() -> None:
            nonlocal timer
            usual = self._timeout if self._slowest is None else _HANG_FACTOR * self._slowest
            patience = min(self._timeout, max(SHORTEST_HANG, usual) * 2**earlier_hangs)
            if (left := start + patience - monotonic()) > 0:
                timer = loop.call_later(min(left, 1), check)
            else:
                deadline.reschedule(loop.time())

        async with asyncio.timeout(None) as deadline:
            timer = loop.call_later(min(SHORTEST_HANG, self._timeout), check)
            try:
                yield
            finally:
                timer.cancel()

    def answered(self, seconds: float) -> None:
        self._slowest = max(seconds, self._slowest or 0)
        self._failures = 0

    def failed(self, cause: FaultCause) -> None:
        if self._failures == 0:
            self._failing_since, self._patience = monotonic(), _SHORT_PATIENCE
        self._failures += 1
        if cause is FaultCause.RATE_LIMITED:
            self._patience = _RATE_LIMIT_PATIENCE
        elif cause is not FaultCause.UNREACHABLE and self._slowest is not None:
            self._patience = max(self._patience, _OUTAGE_PATIENCE)

    def is_dead(self, cause: FaultCause, calls_in_flight: int) -> bool:
        # Failures come back sooner than answers, so a streak must be long beside the calls made.
        spare = 0 if cause is FaultCause.UNREACHABLE else _SPARE_FAILURES
        return (
            self._failures >= _FAILURES_PER_CALL * calls_in_flight + spare
            and monotonic() - self._failing_since >= self._patience
        )
