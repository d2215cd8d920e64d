"""A rule that sandlock cannot state, since it denies a system call whatever its arguments."""

import ctypes
import errno
from functools import cache

from voirdire.sandbox.job import SandboxError

# From seccomp.h.
_ALLOW = 0x7FFF0000
_REFUSE = 0x00050000 | errno.EPERM
_NOT_EQUAL = 1


class _Comparison(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("value", ctypes.c_uint64),
        ("mask", ctypes.c_uint64),
    )


@cache
def forbid_limiting_others() -> None:
    """From now on, this thread and all that it starts can use `prlimit` only on themselves.

    The call cannot be denied outright: the C library reads a process's own limits with it.
    """
    try:
        library = ctypes.CDLL("libseccomp.so.2")
    except OSError as error:
        raise SandboxError("libseccomp is not installed") from error
    library.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(library.seccomp_init(_ALLOW))
    call = library.seccomp_syscall_resolve_name(b"prlimit64")
    names_a_process = ctypes.byref(_Comparison(argument=0, operator=_NOT_EQUAL, value=0))
    refused = library.seccomp_rule_add_array(rules, _REFUSE, call, 1, names_a_process)
    if refused or library.seccomp_load(rules):
        raise SandboxError("a seccomp filter could not be installed")
