"""The bubblewrap backend: namespaces, for kernels too old for sandlock."""

import os
import signal
import subprocess

from voirdire.sandbox import descriptors, policy
from voirdire.sandbox.job import Job, SandboxError

# bubblewrap reports signal N as status 128 + N, which a program can also exit with.
# Only the signals that crashes and limits raise are read as signals.
_CRASHES = {
    128 + signal.Signals[f"SIG{name}"]
    for name in ("ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "SEGV", "TERM", "XCPU", "XFSZ")
}


class Bubblewrapped:
    requests = ()

    def __init__(self, job: Job) -> None:
        directory = str(job.directory)
        self._status = os.fdopen(descriptors.of_memory(), "rb")
        self._process = subprocess.Popen(
            [
                policy.system_tool("bwrap"),
                *("--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent"),
                *("--disable-userns", "--json-status-fd", str(self._status.fileno())),
                *(
                    word
                    for path in policy.readable_paths(job)
                    for word in ("--ro-bind", path, path)
                ),
                *("--proc", "/proc", "--dev", "/dev", "--bind", directory, directory),
                *("--remount-ro", "/", "--remount-ro", "/dev", "--chdir", directory),
                *policy.limited_argv(job, f"--nproc={job.limits.processes}"),
            ],
            env=policy.environment(job),
            pass_fds=[self._status.fileno()],
            start_new_session=True,
        )
        self.pid = self._process.pid

    def answer(self) -> None:
        """Namespaces leave nothing to ask."""

    def wait(self) -> int:
        code = self._process.wait()
        with self._status as status:
            status.seek(0)
            if code >= 0 and b"exit-code" not in status.read():
                raise SandboxError("bubblewrap could not set up its namespaces")
        return 128 - code if code in _CRASHES else code
