"""The JDK, and its compiler kept warm."""

import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from voirdire.core.errors import ToolMissing
from voirdire.sandbox import Job, Sandbox, hand_over
from voirdire.testing.servers import SERVER_LIMITS, Servers

_SERVER = Path(__file__).with_name("CompileServer.java")

Record = tuple[int, str, bytes]
"""A source's number (-1 for none), then a line and a message, or a class's name and bytes."""


@dataclass(frozen=True, slots=True)
class Jdk:
    home: Path

    @classmethod
    def find(cls) -> Jdk:
        if javac := shutil.which("javac"):
            return cls(Path(javac).resolve().parent.parent)
        raise ToolMissing("javac is not installed.")

    @property
    def readable(self) -> tuple[Path, ...]:
        # Distributions move the JDK's settings to /etc, and their jars refer to one another.
        settings = (*Path("/etc").glob("java*"), Path("/etc/crypto-policies"))
        return (self.home, *settings, Path("/usr/share/java"))

    @property
    def environment(self) -> dict[str, str]:
        return {"LD_LIBRARY_PATH": str(self.home / "lib")}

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
    def __init__(self, sandbox: Sandbox, jdk: Jdk, libraries: Path, owned: ExitStack) -> None:
        self._jdk = jdk
        self._libraries = libraries
        self._servers = Servers(sandbox, self._server_in, owned)

    def compile(
        self, options: Sequence[str], jars: Sequence[Path], sources: Sequence[str]
    ) -> tuple[list[Record], list[Record]]:
        """The errors and the classes. The jars lie in `libraries`."""
        errors, classes = self._servers.ask(options, [*map(str, jars)], sources, replies=2)
        return _records(errors), _records(classes)

    def _server_in(self, directory: Path) -> Job:
        shutil.copy(_SERVER, directory)
        hand_over(directory)
        argv = (*self._jdk.java(heap_mb=512), _SERVER.name)
        readable = (*self._jdk.readable, self._libraries)
        return Job(argv, directory, readable, self._jdk.environment, SERVER_LIMITS)


def _records(items: list[bytes]) -> list[Record]:
    triples = zip(items[::3], items[1::3], items[2::3], strict=True)
    return [(int(source), label.decode(), content) for source, label, content in triples]
