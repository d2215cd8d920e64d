"""The sandlock backend: Landlock and seccomp, with no namespaces and no set-up."""

import signal

import sandlock

from voirdire.sandbox import policy
from voirdire.sandbox.job import Job, SandboxError
from voirdire.sandbox.seccomp import forbid_limiting_others

# On top of sandlock's own list, and its ban on the network.
_DENIED_CALLS = (
    # Landlock guards a file's contents but not its metadata.
    *("chmod", "fchmod", "fchmodat", "fchmodat2", "chown", "fchown", "lchown", "fchownat"),
    *("utime", "utimes", "futimesat", "utimensat"),
    *("setxattr", "lsetxattr", "fsetxattr", "removexattr", "lremovexattr", "fremovexattr"),
    # Space that the warden would not see, or not in time.
    *("memfd_create", "fallocate"),
    # Other processes of the same user keep their priority.
    *("setpriority", "sched_setaffinity", "sched_setscheduler", "sched_setattr"),
)


class Sandlocked:
    def __init__(self, job: Job) -> None:
        found, needed = sandlock.landlock_abi_version(), sandlock.min_landlock_abi()
        if found < needed:
            raise SandboxError(f"it needs Landlock ABI {needed}; this kernel has {max(found, 0)}")
        forbid_limiting_others()
        self._process = sandlock.Sandbox(
            fs_readable=policy.readable_paths(job),
            fs_writable=[str(job.directory), *policy.DEVICES],
            cwd=str(job.directory),
            clean_env=True,
            env=policy.environment(job),
            max_processes=job.limits.processes,
            extra_deny_syscalls=_DENIED_CALLS,
        ).popen(policy.limited_argv(job))
        self.pid: int = self._process.pid

    def wait(self) -> int:
        result = self._process.wait()
        if result.reason == sandlock.ExitReason.EXITED:
            return int(result.exit_code)
        return -int(result.signal) if result.signal > 0 else -signal.SIGKILL
