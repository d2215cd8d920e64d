"""What every backend grants a job, and what it must offer the supervisor."""

import math
import os
import shutil
from collections.abc import Sequence
from functools import cache
from typing import Protocol

from voirdire.sandbox.job import MB, Job, SandboxError

SYSTEM_PATH = "/usr/bin:/bin"
DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")

# Not all of /usr: containers keep the user's own work in /usr/src and /usr/local.
_SYSTEM = (
    *("/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"),
    *("/usr/bin", "/usr/include", "/usr/lib", "/usr/lib64", "/usr/libexec"),
)
# Runtimes reserve far more than they touch. The supervisor holds a job to what it touches.
_SPARE_ADDRESS_SPACE_MB = 2048
_STACK_MB = 64
_OPEN_FILES = 128


class Confined(Protocol):
    """A job that has started on this process's standard streams, in a process group of its own."""

    def __init__(self, job: Job) -> None: ...

    @property
    def pid(self) -> int: ...

    @property
    def requests(self) -> Sequence[int]:
        """Descriptors that are readable while the job waits for `answer`."""

    def answer(self) -> object: ...

    def wait(self) -> int:
        """The return code, as in `subprocess`."""


def readable_paths(job: Job) -> list[str]:
    return list(filter(os.path.exists, (*_SYSTEM, *map(str, job.readable))))


def environment(job: Job) -> dict[str, str]:
    home = str(job.directory)
    fixed = {"PATH": SYSTEM_PATH, "LC_ALL": "C.UTF-8", "TZ": "UTC", "HOME": home, "TMPDIR": home}
    # Or each thread reserves a heap of its own.
    return {**fixed, "MALLOC_ARENA_MAX": "1", **job.environment}


def limited_argv(job: Job, *more_limits: str) -> list[str]:
    """The job's command under the kernel's own limits, which hold between our checks."""
    limits = job.limits
    reserved_mb = _SPARE_ADDRESS_SPACE_MB + limits.processes * _STACK_MB
    return [
        system_tool("prlimit"),
        f"--cpu={math.ceil(limits.cpu_seconds) + 1}",
        f"--as={(limits.memory_mb + reserved_mb) * MB}",
        f"--fsize={max(limits.disk_mb, limits.output_mb) * MB + 1}",
        f"--stack={_STACK_MB * MB}:",  # A program may raise it. What it touches counts as memory.
        f"--nofile={_OPEN_FILES}",
        "--core=0",
        *more_limits,
        "--",
        *job.argv,
    ]


@cache
def system_tool(name: str) -> str:
    if path := shutil.which(name, path=SYSTEM_PATH):
        return path
    raise SandboxError(f"{name} is not installed")
