"""Ctrl-C and SIGTERM. A call that has been sent is paid for, so its answer is waited for."""

import asyncio
import logging
import signal
import threading
from collections.abc import AsyncIterator, Coroutine, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from contextvars import ContextVar
from time import monotonic
from typing import Any

_ECHO = 0.02
"""Seconds. Wrappers such as `timeout` pass on a signal that has reached us already."""


class Terminated(SystemExit):
    """SIGTERM ended a run, which has stored what it had."""


class Abandoned(asyncio.CancelledError):
    """A call was cancelled after it was sent, so it may be billed."""


class Interruption:
    """The first signal ends the run once no call is in flight, and the second ends it at once."""

    def __init__(self) -> None:
        self.signals: list[int] = []
        self.in_flight = 0
        self.patient = False
        self._heard_at = 0.0
        self._task: asyncio.Task[Any] | None = None
        self._cancelled = False

    async def watch[Result](self, main: Coroutine[Any, Any, Result]) -> Result:
        _current.set(self)
        self._task = asyncio.current_task()
        self.end_if_due()
        return await main

    @contextmanager
    def listening(self, *, in_a_loop: bool) -> Iterator[None]:
        """A program's own handlers stay, but for that of a loop which this run is blocking."""
        try:
            with ExitStack() as handlers:
                if threading.current_thread() is threading.main_thread():
                    for number in (signal.SIGINT, signal.SIGTERM):
                        usual = signal.getsignal(number)
                        blocked = in_a_loop and number == signal.SIGINT and callable(usual)
                        if blocked or usual in (signal.default_int_handler, signal.SIG_DFL):
                            handlers.callback(signal.signal, number, usual)
                            signal.signal(number, self._hear)
                yield
        finally:
            if signal.SIGTERM in self.signals:
                raise Terminated(128 + signal.SIGTERM) from None
            if self.signals:
                raise KeyboardInterrupt from None

    def _hear(self, number: int, _: object) -> None:
        if monotonic() - self._heard_at < _ECHO:
            return
        self._heard_at = monotonic()
        self.signals.append(number)
        if self._cancelled or len(self.signals) > 2:
            raise KeyboardInterrupt  # Something blocks the loop.
        if self._task:
            with suppress(RuntimeError):  # The loop has just closed.
                self._task.get_loop().call_soon_threadsafe(self._respond)

    def _respond(self) -> None:
        self.end_if_due()
        if not self._cancelled:
            logging.getLogger(__name__).warning(
                "Stopping. Waiting for %s in flight, to store what is paid for. "
                "Press Ctrl-C again to leave at once.",
                "1 call" if self.in_flight == 1 else f"{self.in_flight:,} calls",
            )

    def end_if_due(self) -> None:
        waiting = self.patient and self.in_flight and len(self.signals) == 1
        if self._task and self.signals and not waiting and not self._cancelled:
            self._cancelled = True
            self._task.cancel()


_current: ContextVar[Interruption | None] = ContextVar("interruption", default=None)
_sending: ContextVar[bool] = ContextVar("sending", default=False)


def wait_for_calls_if_interrupted() -> None:
    """For a run that keeps its answers."""
    if interruption := _current.get():
        interruption.patient = True


@asynccontextmanager
async def in_flight() -> AsyncIterator[None]:
    """Around a call, from when it is sent. After a signal, none starts.

    The caller must store the answer before it next waits for anything.
    """
    if _sending.get():  # One model may wrap another.
        yield
        return
    interruption, loop = _current.get() or Interruption(), asyncio.get_running_loop()
    if interruption.signals:
        await loop.create_future()  # until the run is cancelled
    interruption.in_flight += 1
    outside = _sending.set(True)
    try:
        yield
    except asyncio.CancelledError:
        raise Abandoned from None
    finally:
        _sending.reset(outside)
        interruption.in_flight -= 1
        if interruption.signals:
            loop.call_soon(interruption.end_if_due)
