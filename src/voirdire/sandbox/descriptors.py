"""Two kinds of descriptor that `os` lacks where Python was built for old systems, as conda's is."""

import ctypes
import os
from functools import cache

_CLOSE_ON_EXEC = 1
_PIDFD_OPEN = 434
"""The same on every architecture."""


def of_memory() -> int:
    return _call("memfd_create", b"stream", _CLOSE_ON_EXEC)


def of_process(pid: int) -> int:
    """It becomes readable when the process ends."""
    return _call("syscall", _PIDFD_OPEN, pid, 0)


def _call(function: str, *arguments: object) -> int:
    descriptor: int = getattr(_libc(), function)(*arguments)
    if descriptor < 0:
        raise OSError(error := ctypes.get_errno(), os.strerror(error))
    return descriptor


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)
