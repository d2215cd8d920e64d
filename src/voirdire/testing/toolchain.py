"""What each language must offer, and what they all share."""

import hashlib
import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import MappingProxyType
from typing import ClassVar, NamedTuple

from voirdire.core.assignment import Assignment, CommandTest, SingleTest
from voirdire.core.errors import RunStopped, ToolMissing
from voirdire.core.program import Program
from voirdire.sandbox import Completed, Job, Limits, Sandbox, hand_over, scratch_directory
from voirdire.sandbox.policy import SYSTEM_PATH
from voirdire.testing.evidence import Diagnostic
from voirdire.testing.layout import Layout

COMPILER_LIMITS = Limits(
    cpu_seconds=60, wall_seconds=600, memory_mb=2048, disk_mb=256, output_mb=64
)

type Renaming = Mapping[str, str]
"""Each changed name, and the one that it replaced."""
NO_RENAMING: Renaming = MappingProxyType({})

type Invocation = tuple[tuple[str, ...], bytes]
"""A command line, and its standard input."""


class DoesNotCompile(Exception):
    def __init__(self, *diagnostics: Diagnostic) -> None:
        self.diagnostics = diagnostics


@dataclass(frozen=True, slots=True)
class Executable:
    """How to start a program that has been built."""

    argv: Callable[[SingleTest], tuple[str, ...]]
    readable: tuple[Path, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    uncaught_exception: bytes | None = None
    """What the runtime writes to standard error when it ends the program with status 1."""
    out_of_memory: bytes | None = None
    runtime_memory_mb: int = 0
    """What the runtime needs for itself, on top of the program's limit."""
    runtime_seconds: float = 0
    """What the runtime may need to start, on top of a shortened limit."""
    batch: Callable[[Sequence[SingleTest]], Invocation] | None = None
    """Runs many quick tests in one job, where a start costs more than they do."""


@dataclass(frozen=True, slots=True)
class Command:
    """How to start the instructor's test command on one program."""

    argv: tuple[str, ...]
    files: Layout
    """Those of the program that go in the working directory."""
    readable: tuple[Path, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    sealed_report: str | None = None
    """Its one results file, if it vouches for that by ending its output with its input."""


class Remedy(NamedTuple):
    """A change that may get a program past a statement that stops it."""

    mend: Callable[[Program], Program | None]
    """None if there is nothing to change."""
    is_doubtful: bool
    """A person must judge a program that needed it."""
    for_hangs: bool = False


class Toolchain(ABC):
    """What compiles raises `DoesNotCompile`, and any `directory` that it is given is empty.

    Only `build` is required. Whatever reads a student's code as code must run in `sandbox`.
    """

    checks_memory: ClassVar[bool] = False
    """Whether a program is kept from reading memory that it never set."""
    seeds: ClassVar[tuple[str, ...]] = ()
    """Environment variables that fix what the runtime would leave to chance."""
    uses_system_libraries: ClassVar[bool] = True
    """So a library that is missing today may be there for the next run."""
    is_costly_to_repeat: ClassVar[bool] = False
    """A second one, in another process, would spend long on what the first has made."""
    readable: tuple[Path, ...] = ()
    """Its installation, which a test command may read."""

    def __init__(self, sandbox: Sandbox, owned: ExitStack) -> None:
        """Raises `ToolMissing`. What is kept between programs goes on `owned`."""
        self.sandbox = sandbox

    @abstractmethod
    def build(self, files: Layout, assignment: Assignment, directory: Path) -> Executable: ...

    def run_compiler(self, argv: tuple[str, ...], directory: Path, *readable: Path) -> Completed:
        """In the sandbox, where it may write only in `directory`."""
        hand_over(directory)
        ran = self.sandbox.run(Job(argv, directory, readable, limits=COMPILER_LIMITS))
        reject_if_over_limit(ran)
        return ran

    def fingerprint(self, files: Layout, assignment: Assignment, restored: Renaming) -> str:
        """See `Runner.fingerprint`. One of the text leaves the tests to prove every variant."""
        with workplace() as directory:
            self.build(files, assignment, directory)
        return fingerprint_of(files)

    def command(
        self,
        test: CommandTest,
        files: Layout,
        reference: Layout,
        assignment: Assignment,
        directory: Path,
    ) -> Command:
        return Command(system_command(test.command), files, self.readable)

    def has_rivals(self, own: Layout, assignment: Assignment) -> bool:
        """Whether the student's sources may hold two programs, as a draft and its successor."""
        return len(own) > 1

    def lacks_library(self, diagnostic: Diagnostic, code: str) -> bool:
        """Whether the error may be this machine's, and not the student's."""
        return False

    @staticmethod
    def includes(code: str, name: str) -> bool:
        """Whether the build reads the data file of this name."""
        return False

    @staticmethod
    def remedies(assignment: Assignment) -> list[Remedy]:
        """In the order in which to try them."""
        return []

    @staticmethod
    def signatures(reference: Program) -> list[str]:
        """Of its public functions, if it is tested by calling them and not through its input."""
        return []


@contextmanager
def workplace() -> Iterator[Path]:
    try:
        with scratch_directory() as directory:
            yield directory
    except OSError as error:
        raise RunStopped(f"This machine could not build or run a program: {error}") from error


def system_command(command: Sequence[str]) -> tuple[str, ...]:
    if not Path(command[0]).parent.parts and (found := shutil.which(command[0], path=SYSTEM_PATH)):
        return (found, *command[1:])
    raise ToolMissing(
        f"The test command starts with {command[0]}, which is not a program in {SYSTEM_PATH}.",
        fix="Install it, or start a script of your own with `sh SCRIPT`.",
    )


def fingerprint_of(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()


def reject_if_over_limit(compiler: Completed) -> None:
    if compiler.exceeded in ("wall", "starved"):
        raise RunStopped("The compiler stalled.", fix="Try again when the machine is less busy.")
    if compiler.exceeded:
        message = f"compiling this program passes the limit on {compiler.exceeded}"
        raise DoesNotCompile(Diagnostic("", 0, message))
