"""Start a program without copying this process, and without holding up its other threads.

`os.posix_spawn` and, in some versions, `subprocess` keep Python's lock until the program starts.
"""

import ctypes
import os
from collections.abc import Iterable, Mapping, Sequence

_LIBC = ctypes.CDLL(None)
_DEFAULT_SIGNALS, _NEW_SESSION = 0x04, 0x80
_EVERY_SIGNAL = b"\xff" * 128
_ROOM_FOR_ATTRIBUTES = 1024


def spawn(argv: Sequence[str], environment: Mapping[str, str]) -> int:
    """In a session of its own, on this process's standard streams. Returns its id."""
    attributes = ctypes.create_string_buffer(_ROOM_FOR_ATTRIBUTES)
    _LIBC.posix_spawnattr_init(attributes)
    _LIBC.posix_spawnattr_setsigdefault(attributes, _EVERY_SIGNAL)
    _LIBC.posix_spawnattr_setflags(attributes, _DEFAULT_SIGNALS | _NEW_SESSION)
    pid = ctypes.c_int()
    words, variables = _strings(argv), _strings(map("=".join, environment.items()))
    if error := _LIBC.posix_spawn(ctypes.byref(pid), words[0], None, attributes, words, variables):
        raise OSError(error, os.strerror(error))
    return pid.value


def _strings(texts: Iterable[str]) -> ctypes.Array[ctypes.c_char_p]:
    encoded = [*map(os.fsencode, texts), None]
    return (ctypes.c_char_p * len(encoded))(*encoded)
