"""What a job is using at this moment, and whether that is too much."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from voirdire.sandbox.job import MB, Job, Limit

_MAX_DEPTH = 32
_STDOUT = 1
_RUNNABLE_OR_ON_DISK = (b"R", b"D")


@dataclass(frozen=True, slots=True)
class Process:
    pid: int
    parent: int
    cpu_seconds: float
    threads: int
    resident_bytes: int


def exceeded_by_processes(job: Job, processes: Sequence[Process]) -> Limit | None:
    if sum(process.cpu_seconds for process in processes) > job.limits.cpu_seconds:
        return "cpu"
    if sum(process.resident_bytes for process in processes) > job.limits.memory_mb * MB:
        return "memory"
    # The kernel refuses it any more, and a program need not say so.
    if sum(process.threads for process in processes) >= job.limits.processes:
        return "processes"
    return None


def wants_to_run(processes: Sequence[Process]) -> bool:
    for process in processes:
        with suppress(OSError):  # It has just changed, so it is running.
            threads = os.listdir(f"/proc/{process.pid}/task")  # noqa: PTH208
            states = (_stat_fields(f"{process.pid}/task/{each}")[0] for each in threads)
            if not any(state in _RUNNABLE_OR_ON_DISK for state in states):
                continue
        return True
    return False


def exceeded_by_writing(job: Job) -> Limit | None:
    if os.fstat(_STDOUT).st_size > job.limits.output_mb * MB:
        return "output"
    total = 0
    try:
        for count, size in enumerate(_sizes(job.directory, _MAX_DEPTH), start=1):
            total += size
            if count > job.limits.files or total > job.limits.disk_mb * MB:
                return "disk"
    except OSError:  # A tree that cannot be measured could hold anything.
        return "disk"
    return None


def _sizes(directory: Path, depth: int) -> Iterator[int]:
    if depth == 0:
        raise OSError("nested too deeply")
    with os.scandir(directory) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):
                yield entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    yield from _sizes(Path(entry.path), depth - 1)


def descendants() -> list[Process]:
    children = defaultdict(list)
    for process in _all_processes():
        children[process.parent].append(process)
    found = children.pop(os.getpid(), [])
    for process in found:
        found.extend(children.pop(process.pid, []))
    return found


def _all_processes() -> Iterator[Process]:
    for pid in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208 (names only, and often)
        with suppress(OSError, IndexError):  # It has just ended.
            fields = _stat_fields(pid)
            yield Process(
                pid=int(pid),
                parent=int(fields[1]),
                cpu_seconds=sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK"),
                threads=int(fields[17]),
                resident_bytes=int(fields[21]) * os.sysconf("SC_PAGE_SIZE"),
            )


def _stat_fields(pid: str) -> list[bytes]:
    """Those after the command's name; see proc_pid_stat(5)."""
    # With no file object: this is done for every process on the machine, at every check.
    descriptor = os.open(f"/proc/{pid}/stat", os.O_RDONLY)
    try:
        return os.read(descriptor, 4096).rpartition(b")")[2].split()
    finally:
        os.close(descriptor)
