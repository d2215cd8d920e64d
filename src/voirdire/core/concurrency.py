"""Running many things at once, in bounded memory."""

import asyncio
import gc
import multiprocessing
import os
import sys
import threading
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any
from weakref import WeakValueDictionary

from voirdire.core.interruption import Interruption

_WORTH_FORKING = 50_000
_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def worker_threads() -> Iterator[ThreadPoolExecutor]:
    """One for each core, to wait on compilers and tests. Work not yet begun is dropped on exit."""
    pool = ThreadPoolExecutor(cores())
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def map_in_order[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """Like `Executor.map`, but never far ahead of the consumer."""
    with worker_threads() as pool:
        ahead: deque[Future[Result]] = deque()
        for item in items:
            ahead.append(pool.submit(work, item))
            if len(ahead) > 16 * cores():
                yield ahead.popleft().result()
        yield from (future.result() for future in ahead)


def map_on_cores[Item, Result](
    work: Callable[[Item], Result], items: Sequence[Item], *, size: int
) -> list[Result]:
    """For work that is all Python. `size` is the characters of source that it has to read.

    Processes are forked, because starting one afresh would run a user's unguarded script again.
    So there are none where forking is unsafe: off Linux, or once there are threads.
    """
    if size < _WORTH_FORKING or sys.platform != "linux" or threading.active_count() > 1:
        return list(map(work, items))
    fork = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(cores(), fork, _inherit, (lambda index: work(items[index]),)) as pool:
        chunk = len(items) // (16 * cores()) + 1
        return list(pool.map(_work_on, range(len(items)), chunksize=chunk))


_inherited: list[Callable[[int], Any]] = []


def _inherit(work: Callable[[int], Any]) -> None:
    """A forked worker has the items already, so they need be neither pickled nor collected."""
    _inherited.append(work)
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)


def _work_on(index: int) -> Any:
    return _inherited[-1](index)


async def together[Result](steps: Iterable[Coroutine[Any, Any, Result]]) -> list[Result]:
    """The first error cancels the rest, and is raised as itself."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(step) for step in steps]
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    return [task.result() for task in tasks]


async def for_each[Item](
    items: Iterable[Item], work: Callable[[Item], Awaitable[None]], at_once: int
) -> None:
    remaining = iter(items)

    async def worker() -> None:
        for item in remaining:
            await work(item)

    await together(worker() for _ in range(at_once))


class KeyedLock:
    """Makes equal pieces of work take turns, so that the second finds the first's result stored."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def turn(self, key: str) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())


def run_to_end[Result](main: Coroutine[Any, Any, Result]) -> Result:
    """`asyncio.run` that stops in good order, and works in a notebook, where a loop is running."""
    try:
        in_a_loop = bool(asyncio.get_running_loop())
    except RuntimeError:
        in_a_loop = False
    interruption = Interruption()
    with _fewer_collections(), interruption.listening(in_a_loop=in_a_loop):
        if not in_a_loop:
            return asyncio.run(interruption.watch(main))
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, interruption.watch(main)).result()


@contextmanager
def _fewer_collections() -> Iterator[None]:
    """Each one holds up every call in flight, and finds little."""
    usual = gc.get_threshold()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


class ReadWriteLock:
    """Lets many runs share the machine, and now and then gives it to one alone."""

    def __init__(self) -> None:
        self._door = threading.Lock()
        self._left = threading.Condition()
        self._inside = 0

    @contextmanager
    def shared(self) -> Iterator[None]:
        with self._door, self._left:
            self._inside += 1
        try:
            yield
        finally:
            with self._left:
                self._inside -= 1
                self._left.notify()

    @contextmanager
    def alone(self) -> Iterator[None]:
        with self._door:
            with self._left:
                self._left.wait_for(lambda: self._inside == 0)
            yield
