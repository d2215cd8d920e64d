"""A small process that starts one job at a time, watches it and clears up after it.

It stands apart from its owner so that it can give up root, holds none of the owner's secrets,
is small, and is still there to end the job when the owner is killed.
"""

import array  # noqa: F401 (`recv_fds` imports it late, when Python's files may be out of reach)
import ctypes
import json
import os
import pickle
import pkgutil
import resource
import signal
import socket
import sys
from contextlib import ExitStack, closing, suppress

from voirdire.sandbox.directories import NOBODY
from voirdire.sandbox.job import MB, Job, SandboxError
from voirdire.sandbox.policy import Confined
from voirdire.sandbox.streams import Errors, Keyboard
from voirdire.sandbox.usage import descendants, exceeded_by_writing
from voirdire.sandbox.watching import watch

_PR_SET_DUMPABLE = 4
_PR_SET_CHILD_SUBREAPER = 36
_LARGEST_REQUEST = 1 << 18


def serve(owner: socket.socket, backend: type[Confined]) -> None:
    _become_supervisor()
    while True:
        request, streams, _, _ = socket.recv_fds(owner, _LARGEST_REQUEST, 3)
        if not request:
            return
        _adopt_streams(streams)
        try:
            reply = _run(pickle.loads(request), backend, owner)
        except (SandboxError, OSError, RuntimeError) as error:
            reply = {"error": str(error)}
        # Let go of the job's pipes, so that their readers see the end.
        _adopt_streams([os.open(os.devnull, os.O_RDWR) for _ in streams])
        owner.send(json.dumps(reply).encode())


def _become_supervisor() -> None:
    if os.geteuid() == 0:
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
    prctl = ctypes.CDLL(None).prctl
    prctl(_PR_SET_DUMPABLE, 1, 0, 0, 0)  # setuid clears it, which would hide our own /proc.
    prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # Orphans stay in sight.


def _adopt_streams(streams: list[int]) -> None:
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)


def _run(job: Job, backend: type[Confined], owner: socket.socket) -> dict[str, object]:
    for path in (job.argv[0], job.directory):
        if not os.access(path, os.X_OK):
            raise SandboxError(f"user {os.getuid()} cannot use {path}")
    cpu_before = _cpu_of_ended_jobs()
    with ExitStack() as streams:
        errors = streams.enter_context(closing(Errors(job.limits.output_mb * MB)))
        keyboard = streams.enter_context(closing(Keyboard())) if job.at_keyboard else None
        process = backend(job)
        try:
            exceeded = watch(job, process, owner, errors, keyboard)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            try:
                returncode = process.wait()
            finally:
                _end_orphans()
    cpu_seconds = _cpu_of_ended_jobs() - cpu_before
    if cpu_seconds > job.limits.cpu_seconds:
        exceeded = exceeded or "cpu"
    exceeded = exceeded or exceeded_by_writing(job)
    return {"returncode": returncode, "exceeded": exceeded, "cpu_seconds": cpu_seconds}


def _end_orphans() -> None:
    """End what left the job's process group. Returns once this process has no child at all."""
    with suppress(ChildProcessError):
        while True:
            ended, _ = os.waitpid(-1, os.WNOHANG)
            for process in () if ended else descendants():
                with suppress(ProcessLookupError):
                    os.kill(process.pid, signal.SIGKILL)


def _cpu_of_ended_jobs() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    # A duplicate is not inherited by jobs, and leaves standard input free for them.
    serve(socket.socket(fileno=os.dup(0)), pkgutil.resolve_name(sys.argv[1]))
