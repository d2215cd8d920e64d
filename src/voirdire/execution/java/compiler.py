"""Warm Java compilers: as many as there are threads using them at once."""

import math
import select
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO

from voirdire.core.errors import ToolMissing
from voirdire.execution.layout import encode
from voirdire.execution.toolchain import COMPILER_LIMITS
from voirdire.sandbox import Job, Sandbox, SandboxError, Service, hand_over, scratch_directory

_SERVER = Path(__file__).with_name("CompileServer.java")
_SERVER_LIMITS = replace(COMPILER_LIMITS, cpu_seconds=10**7, wall_seconds=math.inf)
_PATIENCE_SECONDS = 120

Record = tuple[int, str, bytes]
"""A source's number (-1 for none), then a line and a message, or a class's name and bytes."""


@dataclass(frozen=True, slots=True)
class Jdk:
    home: Path

    @classmethod
    def find(cls) -> "Jdk":
        if javac := shutil.which("javac"):
            return cls(Path(javac).resolve().parent.parent)
        raise ToolMissing("javac is not installed.")

    @property
    def readable(self) -> tuple[Path, ...]:
        # Distributions move the JDK's settings to /etc.
        return (self.home, *Path("/etc").glob("java*"), Path("/etc/crypto-policies"))

    @property
    def environment(self) -> dict[str, str]:
        return {"MALLOC_ARENA_MAX": "1", "LD_LIBRARY_PATH": str(self.home / "lib")}

    def java(self, heap_mb: int) -> tuple[str, ...]:
        """A JVM that starts fast and reserves little."""
        return (
            str(self.home / "bin" / "java"),
            *(f"-Xmx{heap_mb}m", "-Xss64m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"),
            *("-XX:CompressedClassSpaceSize=64m", "-XX:ReservedCodeCacheSize=64m"),
            *("-XX:-UsePerfData", "-XX:ActiveProcessorCount=1", "-Xlog:disable"),
            *("-Dfile.encoding=UTF-8", "-Duser.language=en", "-Duser.country=US"),
        )


class Compilers:
    def __init__(self, sandbox: Sandbox, jdk: Jdk, owned: ExitStack) -> None:
        self._sandbox = sandbox
        self._jdk = jdk
        self._owned = owned
        self._idle: SimpleQueue[tuple[Service, ExitStack]] = SimpleQueue()

    def compile(
        self, options: Sequence[str], sources: Sequence[str]
    ) -> tuple[list[Record], list[Record]]:
        """The errors and the classes."""
        try:
            server, lifetime = self._idle.get_nowait()
        except Empty:
            server, lifetime = self._start()
        try:
            _write(server.stdin, options)
            _write(server.stdin, sources)
            if not select.select([server.stdout], [], [], _PATIENCE_SECONDS)[0]:
                raise TimeoutError("it took too long")
            errors, classes = list(_read(server.stdout)), list(_read(server.stdout))
        except (OSError, EOFError) as error:
            lifetime.close()
            raise SandboxError(f"The Java compiler stopped: {error}") from error
        self._idle.put((server, lifetime))
        return errors, classes

    def _start(self) -> tuple[Service, ExitStack]:
        lifetime = self._owned.enter_context(ExitStack())
        directory = lifetime.enter_context(scratch_directory())
        shutil.copy(_SERVER, directory)
        hand_over(directory)
        argv = (*self._jdk.java(heap_mb=512), _SERVER.name)
        job = Job(argv, directory, self._jdk.readable, self._jdk.environment, _SERVER_LIMITS)
        return lifetime.enter_context(self._sandbox.start(job)), lifetime


def _write(stream: IO[bytes], texts: Sequence[str]) -> None:
    stream.write(len(texts).to_bytes(4))
    for item in map(encode, texts):
        stream.write(len(item).to_bytes(4) + item)
    stream.flush()


def _read(stream: IO[bytes]) -> Iterator[Record]:
    def take(size: int) -> bytes:
        if len(data := stream.read(size)) < size:
            raise EOFError("it gave no answer")
        return data

    for _ in range(int.from_bytes(take(4)) // 3):
        source, label, content = (take(int.from_bytes(take(4))) for _ in range(3))
        yield int(source), label.decode(), content
