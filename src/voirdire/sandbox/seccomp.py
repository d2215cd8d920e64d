"""A filter on system calls, through libseccomp, and the calls that it refers to us."""

import ctypes
import errno
from collections.abc import Iterable
from typing import NamedTuple

from voirdire.sandbox.job import SandboxError

# From seccomp.h.
_ALLOW = 0x7FFF0000
_REFER = 0x7FC00000
_ABSENT = 0x00050000 | errno.ENOSYS
_MASKED_EQUAL = 7
_CARRY_ON = 1


class Rule(NamedTuple):
    """Matches a call whose numbered argument, under the mask, has the value."""

    call: str
    argument: int = 0
    mask: int = 0
    value: int = 0


class _Comparison(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("mask", ctypes.c_uint64),
        ("value", ctypes.c_uint64),
    )


class _Request(ctypes.Structure):
    _fields_ = (
        ("id", ctypes.c_uint64),
        ("thread", ctypes.c_uint32),
        ("flags", ctypes.c_uint32),
        ("number", ctypes.c_int),
        ("architecture", ctypes.c_uint32),
        ("instruction", ctypes.c_uint64),
        ("arguments", ctypes.c_uint64 * 6),
    )


class _Response(ctypes.Structure):
    _fields_ = (
        ("id", ctypes.c_uint64),
        ("value", ctypes.c_int64),
        ("error", ctypes.c_int32),
        ("flags", ctypes.c_uint32),
    )


class Referral(NamedTuple):
    """A call that waits for an answer."""

    id: int
    thread: int
    call: str
    arguments: list[int]


class Filter:
    """Binds this thread, and all that it starts, for good."""

    def __init__(self, allowed: Iterable[Rule], referred: Iterable[Rule]) -> None:
        try:
            self._library = library = ctypes.CDLL("libseccomp.so.2")
        except OSError as error:
            raise SandboxError("libseccomp is not installed") from error
        library.seccomp_init.restype = ctypes.c_void_p
        context = ctypes.c_void_p(library.seccomp_init(_ABSENT))
        self._names: dict[int, str] = {}
        for action, rules in ((_ALLOW, allowed), (_REFER, referred)):
            for call, argument, mask, value in rules:
                if (number := library.seccomp_syscall_resolve_name(call.encode())) >= 0:
                    self._names[number] = call
                    condition = ctypes.byref(_Comparison(argument, _MASKED_EQUAL, mask, value))
                    library.seccomp_rule_add_array(context, action, number, bool(mask), condition)
        if library.seccomp_load(context) or library.seccomp_notify_fd(context) < 0:
            raise SandboxError("a seccomp filter could not be installed")
        self.descriptor: int = library.seccomp_notify_fd(context)
        """Readable while a referral waits."""

    def next_referral(self) -> Referral | None:
        """None if its caller has died or been interrupted."""
        request = _Request()
        if self._library.seccomp_notify_receive(self.descriptor, ctypes.byref(request)):
            return None
        return Referral(request.id, request.thread, self._names[request.number], request.arguments)

    def let_through(self, referral: Referral) -> None:
        self._respond(_Response(referral.id, flags=_CARRY_ON))

    def conclude(self, referral: Referral, error: int = 0) -> None:
        """The call is not made, and returns zero or the error."""
        self._respond(_Response(referral.id, error=-error))

    def _respond(self, response: _Response) -> None:
        self._library.seccomp_notify_respond(self.descriptor, ctypes.byref(response))
