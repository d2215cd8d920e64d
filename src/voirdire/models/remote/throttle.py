"""How many requests go out, and how fast: the user's limits, tightened when the server objects."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic

from aiolimiter import AsyncLimiter

# A flaky server refuses some requests however few it gets, so only a majority means "too many".
_OVERLOADED = 0.5
_SMOOTHING = 0.05
_DEFAULT_PAUSE = 1.0


class Throttle:
    def __init__(self, concurrency: int, rpm: float | None) -> None:
        self._ceiling = concurrency
        self._window = float(concurrency)
        self._slots = asyncio.Semaphore(concurrency)
        self._withheld = 0
        # A second's worth at a time: a whole minute's in one burst trips most providers.
        burst = max(1, (rpm or 0) // 60)
        self._rate = AsyncLimiter(burst, 60 * burst / rpm) if rpm else None
        self._refused_share = 0.0
        self._paused_until = 0.0

    @property
    def limit(self) -> int:
        return int(self._window)

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        await self._slots.acquire()
        while self._ceiling - self._withheld > self.limit:
            self._withheld += 1
            await self._slots.acquire()
        try:
            if (pause := self._paused_until - monotonic()) > 0:
                await asyncio.sleep(pause)
            if self._rate:
                await self._rate.acquire()
            yield
        finally:
            self._slots.release()

    def accepted(self) -> None:
        self._refused_share *= 1 - _SMOOTHING
        if self._refused_share < _OVERLOADED:
            self._window = min(self._ceiling, self._window + 0.25)
        while self._ceiling - self._withheld < self.limit:
            self._withheld -= 1
            self._slots.release()

    def refused(self, retry_after: float | None) -> None:
        self._refused_share += _SMOOTHING * (1 - self._refused_share)
        # Refusals that arrive during a pause belong to the burst that caused it.
        if self._refused_share > _OVERLOADED and monotonic() >= self._paused_until:
            self._window = max(1, self._window / 2)
            self._paused_until = monotonic() + (retry_after or _DEFAULT_PAUSE)
