"""What each language must offer, and what they all share."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Protocol

from voirdire.core.assignment import Assignment, Test
from voirdire.core.errors import RunStopped
from voirdire.execution.evidence import Diagnostic
from voirdire.execution.layout import Placed
from voirdire.sandbox import Completed, Limits, Sandbox

COMPILER_LIMITS = Limits(
    cpu_seconds=60, wall_seconds=600, memory_mb=2048, disk_mb=256, output_mb=64
)


class DoesNotCompile(Exception):
    def __init__(self, *diagnostics: Diagnostic) -> None:
        self.diagnostics = diagnostics


@dataclass(frozen=True, slots=True)
class Executable:
    """How to start a program that has been built."""

    argv: Callable[[Test], tuple[str, ...]]
    readable: tuple[Path, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    uncaught_exception: bytes | None = None
    """What the runtime writes to standard error when it ends the program with status 1."""
    out_of_memory: bytes | None = None
    runtime_memory_mb: int = 0
    """What the runtime needs for itself, on top of the program's limit."""


class Toolchain(Protocol):
    """Both methods raise `DoesNotCompile`, and work in the empty `directory` given."""

    empty_program: ClassVar[str]
    """A program that does nothing, and compiles under the strictest flags."""

    def __init__(self, sandbox: Sandbox, owned: ExitStack) -> None:
        """Raises `ToolMissing`. What is kept between programs goes on `owned`."""

    def fingerprint(
        self,
        files: Sequence[Placed],
        assignment: Assignment,
        restored: Mapping[str, str],
        directory: Path,
    ) -> str: ...

    def build(
        self, files: Sequence[Placed], assignment: Assignment, directory: Path
    ) -> Executable: ...


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()


def reject_if_over_limit(compiler: Completed) -> None:
    if compiler.exceeded == "wall":
        raise RunStopped("The compiler stalled.", fix="Try again when the machine is less busy.")
    if compiler.exceeded:
        message = f"compiling this program passes the limit on {compiler.exceeded}"
        raise DoesNotCompile(Diagnostic("", 0, message))
