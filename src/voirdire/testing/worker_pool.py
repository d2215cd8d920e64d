"""Processes for work that is mostly Python, so that it neither stalls calls nor keeps to one core.

They are not `multiprocessing`'s, which would fork beside threads or run a user's script again.
"""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, LifoQueue
from typing import IO, Self

from voirdire.core.concurrency import cores
from voirdire.core.errors import RunStopped
from voirdire.sandbox.sandbox import SEARCH_PATH
from voirdire.testing.runner import Runner

_MOST = 4
"""They prepare work for one event loop, which could not keep up with more."""
_SECONDS_TO_START = 0.7

type Worker = subprocess.Popen[bytes]


class WorkerPool:
    """Safe to share between threads. None starts until the work has cost what starting does."""

    def __init__(self, runner: Runner) -> None:
        self.runner = runner
        self._seconds_spent = 0.0
        self._all: list[Worker] = []
        self._idle: LifoQueue[Worker | None] = LifoQueue()
        for _ in range(min(cores(), _MOST)):
            self._idle.put(None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for each in self._all:
            with suppress(BrokenPipeError):
                _pipes(each)[0].close()
        for each in self._all:
            _pipes(each)[1].close()
            each.wait()

    def perform[Result](self, work: Callable[[Runner], Result]) -> Result:
        """By a worker with its own Runner if one is free, and else here. It must be picklable."""
        if self._seconds_spent > _SECONDS_TO_START:
            with suppress(Empty):
                return self._delegate(work, self._idle.get_nowait())
        before = time.thread_time()
        result = work(self.runner)
        self._seconds_spent += time.thread_time() - before
        return result

    def _delegate[Result](self, work: Callable[[Runner], Result], worker: Worker | None) -> Result:
        if not worker:
            self._all.append(worker := _start())
        requests, replies = _pipes(worker)
        try:
            pickle.dump(work, requests)
            requests.flush()
            result: Result | Exception = pickle.load(replies)
        except (OSError, EOFError, ValueError) as error:
            raise RunStopped("A worker process died.", fix="Run the same command again.") from error
        finally:
            self._idle.put(worker)
        if isinstance(result, Exception):
            raise result
        return result


def _start() -> Worker:
    # -P, because the working directory can hold students' modules. An interrupt is the owner's.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": SEARCH_PATH},
        start_new_session=True,
    )


def _pipes(worker: Worker) -> tuple[IO[bytes], IO[bytes]]:
    assert worker.stdin and worker.stdout
    return worker.stdin, worker.stdout


def _serve() -> None:
    with suppress(EOFError, BrokenPipeError), Runner() as runner, os.fdopen(1, "wb") as replies:
        while True:
            work = pickle.load(sys.stdin.buffer)
            try:
                result = work(runner)
            except Exception as error:  # It is raised again where the work was asked for.
                result = error
            pickle.dump(result, replies)
            replies.flush()


if __name__ == "__main__":
    _serve()
