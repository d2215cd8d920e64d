"""The asynchronous face of an in-process model."""

import asyncio
import math
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from statistics import fmean
from threading import Thread
from typing import TYPE_CHECKING

from voirdire.models.base import Reply, Request
from voirdire.models.local.checkpoint import Checkpoint, find_checkpoint

if TYPE_CHECKING:
    from voirdire.models.local.engine import DecodingEngine, Generation


_DECODING_VERSION = 1
"""Raise this with any change that can alter a reply, so that stored ones are not reused."""


class LocalModel:
    """`hf/ORG/NAME` or `hf/FOLDER`. The weights load at the first call."""

    concurrency = 16

    def __init__(self, name: str) -> None:
        self.name = name
        self._loading: Future[DecodingEngine] | None = None
        self._worker = ThreadPoolExecutor(max_workers=1)
        self._jobs: list[Generation] = []
        self._turn = asyncio.Lock()

    @property
    def identity(self) -> str:
        return f"{self.name}@{self._checkpoint.revision} greedy-{_DECODING_VERSION}"

    async def ask(self, request: Request) -> Reply:
        engine = await self._engine()
        job = await self._in_worker(lambda: engine.prepare(request))
        if isinstance(job, Reply):
            return job
        self._jobs.append(job)
        try:
            # The caller whose turn it is drives passes for all, so no task outlives the callers.
            async with self._turn:
                while job.reply is None:
                    await self._in_worker(lambda: engine.step(self._jobs.copy()))
            return job.reply
        finally:
            self._jobs.remove(job)

    async def perplexity(self, text: str) -> float:
        """Per token. A text of under two tokens holds no surprise, and gets 1."""
        engine = await self._engine()
        from voirdire.models.local.perplexity import surprisals

        windows = surprisals(engine.network, await self._in_worker(lambda: engine.chat.plain(text)))
        losses: list[float] = []
        while window := await self._in_worker(lambda: next(windows, None)):
            losses += window
        return math.exp(fmean(losses or [0]))

    async def aclose(self) -> None:
        """Let go of the weights. A later call, in any event loop, loads them again."""
        self._loading = None
        self._turn = asyncio.Lock()

    @cached_property
    def _checkpoint(self) -> Checkpoint:
        return find_checkpoint(self.name.removeprefix("hf/"))

    async def _engine(self) -> DecodingEngine:
        if self._loading is None:
            self._loading = Future()
            self._loading.set_running_or_notify_cancel()  # One caller cannot cancel it for all.
            # A daemon, so that an interrupt does not wait for a download.
            Thread(target=self._load, args=[self._loading], daemon=True).start()
        return await asyncio.wrap_future(self._loading)

    def _load(self, loading: Future[DecodingEngine]) -> None:
        try:
            checkpoint = self._checkpoint
            from voirdire.models.local.engine import DecodingEngine
            from voirdire.models.local.loading import load

            loading.set_result(DecodingEngine(*load(checkpoint)))
        except Exception as error:
            loading.set_exception(error)

    async def _in_worker[T](self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._worker, work)
