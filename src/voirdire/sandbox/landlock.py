"""The sandlock backend: Landlock and seccomp, with no set-up and no root.

One of the supervisor's threads takes on the seccomp filter for good. Landlock too binds a single
thread, so for each job that one starts another, which binds itself, starts the job and ends. This
costs a quarter of what a fork does.
"""

import ctypes
import errno
import os
import select
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import NamedTuple

import sandlock

from voirdire.sandbox import policy, system_calls
from voirdire.sandbox.job import Job, SandboxError
from voirdire.sandbox.permissions import change_mode
from voirdire.sandbox.seccomp import Filter
from voirdire.sandbox.spawning import spawn
from voirdire.sandbox.usage import descendants

_NEW_USER_NAMESPACE = 0x10000000
_WARDENS_THREADS = 2


class _Guard(NamedTuple):
    calls: Filter
    filtered_thread: ThreadPoolExecutor
    kernel_counts_processes: bool


@cache
def _guard() -> _Guard:
    found, needed = sandlock.landlock_abi_version(), sandlock.min_landlock_abi()
    if found < needed:
        raise SandboxError(f"it needs Landlock ABI {needed}; this kernel has {max(found, 0)}")
    allowed, referred, forks = system_calls.ALLOWED, system_calls.REFERRED, system_calls.FORKS
    # Without a namespace, the kernel would count the user's other processes against a job. Counting
    # them ourselves is second best, since a signal makes a fork fail while it waits for us.
    counted = ctypes.CDLL(None).unshare(_NEW_USER_NAMESPACE) == 0
    rules = ((*allowed, *forks), referred) if counted else (allowed, (*referred, *forks))
    thread = ThreadPoolExecutor(1)
    return _Guard(thread.submit(Filter, *rules).result(), thread, counted)


class Sandlocked:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._calls, self._filtered_thread, counted = _guard()
        self._forks = 0
        self.requests = (self._calls.descriptor,)
        limits = [f"--nproc={job.limits.processes + _WARDENS_THREADS}"] if counted else []
        self.pid = self._start(policy.limited_argv(job, *limits))

    def answer(self) -> str | None:
        """Returns the name of the call."""
        if not (referral := self._calls.next_referral()):
            return None
        if "chmod" in referral.call:
            self._calls.conclude(referral, change_mode(referral, self._job.directory))
        elif referral.call == "execve" or self._may_fork():
            self._calls.let_through(referral)
        else:
            self._calls.conclude(referral, errno.EAGAIN)
        return referral.call

    def wait(self) -> int:
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])

    def _may_fork(self) -> bool:
        self._forks += 1
        most = self._job.limits.processes
        return self._forks < most or len(descendants()) < most

    def _start(self, argv: list[str]) -> int:
        """Lets `prlimit` start, but not the job's own program, which could signal the thread."""
        job = self._job
        outcome: list[int | Exception] = []
        finished = os.eventfd(0)

        def start() -> None:
            try:
                writable = [str(job.directory), *policy.DEVICES]
                sandlock.confine(
                    sandlock.Sandbox(fs_readable=policy.readable_paths(job), fs_writable=writable)
                )
                outcome.append(spawn(argv, policy.environment(job)))
            except Exception as error:
                outcome.append(error)
            os.eventfd_write(finished, 1)

        os.chdir(job.directory)
        thread = threading.Thread(target=start)
        self._filtered_thread.submit(thread.start).result()
        while finished not in select.select([finished, *self.requests], [], [])[0]:
            if self.answer() == "execve":
                break
        thread.join()
        os.close(finished)
        # A thread outlives `join` for a moment.
        while len(os.listdir("/proc/self/task")) > _WARDENS_THREADS:  # noqa: PTH208
            os.sched_yield()
        if isinstance(pid := outcome[0], Exception):
            raise SandboxError(f"the job could not be started: {pid}")
        return pid
