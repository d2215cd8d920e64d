"""The JDK, and its compiler kept warm with the course's jars at hand."""

import shutil
import threading
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import batched
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from voirdire.core.assignment import Assignment
from voirdire.core.errors import InputError, ToolMissing
from voirdire.sandbox import Job, Sandbox, hand_over, scratch_directory
from voirdire.testing.servers import SERVER_LIMITS, Servers

_SERVER = Path(__file__).with_name("CompileServer.java")

Record = tuple[int, str, bytes]
"""A source's number (-1 for none), then a line and a message, or a class's name and bytes."""


class Jar(NamedTuple):
    path: Path
    classes: frozenset[str]


class Jdk:
    def __init__(self) -> None:
        if not (javac := shutil.which("javac")):
            raise ToolMissing("javac is not installed.")
        self.home = Path(javac).resolve().parent.parent
        # Distributions move the JDK's settings to /etc, and their jars refer to one another.
        settings = (*Path("/etc").glob("java*"), Path("/etc/crypto-policies"))
        self.readable = (self.home, *settings, Path("/usr/share/java"))
        self.environment = {"LD_LIBRARY_PATH": str(self.home / "lib")}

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
        self._jdk = jdk
        self._libraries = owned.enter_context(scratch_directory())
        self.readable = (*jdk.readable, self._libraries)
        self._jars: dict[str, Jar] = {}
        self._lock = threading.Lock()
        self._servers = Servers(sandbox, self._server_in, owned)

    def compile(self, sources: Sequence[str], assignment: Assignment) -> list[list[Record]]:
        """The errors, and the classes."""
        options = (*assignment.build.get("java_flags", ()), "-g:none", "-proc:none")
        jars = [str(jar.path) for jar in self.jars(assignment)]
        return list(map(_records, self._servers.ask(options, jars, sources, replies=2)))

    def jars(self, assignment: Assignment) -> list[Jar]:
        """Copied to where the sandbox can read them."""
        classpath = assignment.build.get("classpath", ())
        with self._lock:
            for original in classpath:
                if original not in self._jars:
                    self._jars[original] = self._copy(original)
            return [self._jars[original] for original in classpath]

    def _copy(self, original: str) -> Jar:
        copy = self._libraries / f"{len(self._jars)}.jar"
        try:
            with ZipFile(shutil.copyfile(original, copy)) as archive:
                entries = [name for name in archive.namelist() if name.endswith(".class")]
        except (OSError, BadZipFile) as error:
            raise InputError(f"{original}, on the classpath, is no jar: {error}") from error
        hand_over(self._libraries)
        return Jar(copy, frozenset(e.removesuffix(".class").replace("/", ".") for e in entries))

    def _server_in(self, directory: Path) -> Job:
        shutil.copy(_SERVER, directory)
        hand_over(directory)
        argv = (*self._jdk.java(heap_mb=512), _SERVER.name)
        return Job(argv, directory, self.readable, self._jdk.environment, SERVER_LIMITS)


def _records(items: list[bytes]) -> list[Record]:
    triples = batched(items, 3, strict=True)
    return [(int(source), label.decode(), content) for source, label, content in triples]
