"""What is asked of a sandbox, and what comes back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from voirdire.core.errors import VoirdireError

MB = 1 << 20

Limit = Literal["cpu", "wall", "memory", "processes", "disk", "output", "starved"]
"""`starved` is the machine's doing: the job could have run, and was hardly ever let."""


class SandboxError(VoirdireError):
    """The sandbox could not do its work. Never the fault of the program in it."""


@dataclass(frozen=True, slots=True)
class Limits:
    """Each limit is on the sum over all of a job's processes."""

    cpu_seconds: float = 10.0
    wall_seconds: float = 30.0
    """Spent asleep. Waiting for a core or a disk does not count."""
    memory_mb: int = 512
    processes: int = 128
    """Threads count too."""
    disk_mb: int = 16
    files: int = 1000
    output_mb: int = 4
    """Standard error has no limit, and this much of it is kept."""


@dataclass(frozen=True, slots=True)
class Job:
    argv: tuple[str, ...]
    """The first item is an absolute path."""
    directory: Path
    """The working directory, and the only place to write. It comes from `scratch_directory`."""
    readable: tuple[Path, ...] = ()
    """What may be read besides the system's programs and libraries."""
    environment: Mapping[str, str] = field(default_factory=dict)
    limits: Limits = Limits()
    at_keyboard: bool = False
    """Type its input a line at a time, whenever it waits. Waiting for more ends it, as `wall`."""


@dataclass(frozen=True, slots=True)
class Completed:
    returncode: int
    """As in `subprocess`: minus the signal's number, if one ended the program."""
    exceeded: Limit | None
    cpu_seconds: float
    stdout: bytes
    stderr: bytes

    @property
    def succeeded(self) -> bool:
        return self.returncode == 0 and self.exceeded is None
