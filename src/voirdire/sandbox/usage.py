"""What a job is using at this moment, and whether that is too much."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from voirdire.sandbox.job import MB, Job, Limit

_MAX_DEPTH = 32
_STDOUT, _STDERR = 1, 2


@dataclass(frozen=True, slots=True)
class Process:
    pid: int
    parent: int
    cpu_seconds: float
    threads: int
    resident_bytes: int


def exceeded_by_processes(job: Job) -> Limit | None:
    processes = descendants()
    if sum(process.cpu_seconds for process in processes) > job.limits.cpu_seconds:
        return "cpu"
    if sum(process.resident_bytes for process in processes) > job.limits.memory_mb * MB:
        return "memory"
    if sum(process.threads for process in processes) > job.limits.processes:
        return "processes"
    return None


def exceeded_by_writing(job: Job) -> Limit | None:
    if max(os.fstat(stream).st_size for stream in (_STDOUT, _STDERR)) > job.limits.output_mb * MB:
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
            # The fields after the command's name; see proc_pid_stat(5).
            fields = _stat_line(pid).rpartition(b")")[2].split()
            yield Process(
                pid=int(pid),
                parent=int(fields[1]),
                cpu_seconds=sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK"),
                threads=int(fields[17]),
                resident_bytes=int(fields[21]) * os.sysconf("SC_PAGE_SIZE"),
            )


def _stat_line(pid: str) -> bytes:
    """With no file object: this is done for every process on the machine, at every check."""
    descriptor = os.open(f"/proc/{pid}/stat", os.O_RDONLY)
    try:
        return os.read(descriptor, 4096)
    finally:
        os.close(descriptor)
