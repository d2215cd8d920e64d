"""The temporary folder, whose faults would pass for a student's."""

import os
from tempfile import gettempdir

from voirdire.core.errors import RunStopped

_LEAST_FREE_BYTES = 64 << 20
_LEAST_FREE_FILES = 1000
_ELSEWHERE = "set TMPDIR to another folder, and run the same command again."


def ensure_room() -> None:
    disk = os.statvfs(gettempdir())
    lacks_files = disk.f_files and disk.f_favail < _LEAST_FREE_FILES  # Some disks do not count.
    if disk.f_bavail * disk.f_frsize < _LEAST_FREE_BYTES or lacks_files:
        raise RunStopped(
            f"The disk that holds {gettempdir()} is full, or nearly.",
            fix=f"Free {_LEAST_FREE_BYTES >> 20} MB or {_ELSEWHERE}",
        )


def ensure_programs_can_start() -> None:
    if os.statvfs(gettempdir()).f_flag & os.ST_NOEXEC:
        raise RunStopped(
            f"No program can start in {gettempdir()}, since it is mounted noexec.",
            fix=_ELSEWHERE.replace("set", "Set", 1),
        )
