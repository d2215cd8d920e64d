"""Warm compilers in the sandbox: as many as there are threads using them at once.

A message is a list of byte strings. The list, and each string, is prefixed by its length.
"""

import math
import select
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO

from voirdire.sandbox import Job, Sandbox, SandboxError, Service, scratch_directory
from voirdire.testing.layout import encode
from voirdire.testing.toolchain import COMPILER_LIMITS

SERVER_LIMITS = replace(COMPILER_LIMITS, cpu_seconds=10**7, wall_seconds=math.inf)
_PATIENCE_SECONDS = 120


class ServerCrashed(SandboxError):
    """A new server, too, ended without an answer."""


class Servers:
    def __init__(self, sandbox: Sandbox, job_in: Callable[[Path], Job], owned: ExitStack) -> None:
        self._sandbox = sandbox
        self._job_in = job_in
        self._owned = owned
        self._idle: SimpleQueue[tuple[Service, ExitStack]] = SimpleQueue()

    def ask(self, *messages: Sequence[str], replies: int) -> list[list[bytes]]:
        try:
            return self._ask(*self._idle.get_nowait(), messages, replies)
        except Empty, ServerCrashed:  # An earlier program may have worn it out.
            return self._ask(*self._start(), messages, replies)

    def _ask(
        self, server: Service, lifetime: ExitStack, messages: Sequence[Sequence[str]], replies: int
    ) -> list[list[bytes]]:
        try:
            for message in messages:
                _write(server.stdin, message)
            if not select.select([server.stdout], [], [], _PATIENCE_SECONDS)[0]:
                lifetime.close()
                raise SandboxError("The compiler took too long.")
            answer = [_read(server.stdout) for _ in range(replies)]
        except (OSError, EOFError) as error:
            lifetime.close()
            raise ServerCrashed(f"The compiler stopped: {error}") from error
        self._idle.put((server, lifetime))
        return answer

    def _start(self) -> tuple[Service, ExitStack]:
        lifetime = self._owned.enter_context(ExitStack())
        job = self._job_in(lifetime.enter_context(scratch_directory()))
        return lifetime.enter_context(self._sandbox.start(job)), lifetime


def _write(stream: IO[bytes], texts: Sequence[str]) -> None:
    stream.write(len(texts).to_bytes(4))
    for item in map(encode, texts):
        stream.write(len(item).to_bytes(4) + item)
    stream.flush()


def _read(stream: IO[bytes]) -> list[bytes]:
    def take(size: int) -> bytes:
        if len(data := stream.read(size)) < size:
            raise EOFError("it gave no answer")
        return data

    return [take(int.from_bytes(take(4))) for _ in range(int.from_bytes(take(4)))]
