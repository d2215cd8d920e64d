"""The caller's side: hand each job to a supervisor, and collect what it wrote."""

import json
import os
import pickle
import socket
import subprocess
import sys
import weakref
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

from voirdire.sandbox import descriptors
from voirdire.sandbox.job import MB, Completed, Job, SandboxError

SEARCH_PATH = str(Path(__file__).resolve().parents[2])
"""Where this package lies, in case it is not installed."""
_LARGEST_REPLY = 1 << 16
_NEEDED_BY_PYTHON = ("LD_LIBRARY_PATH", "PYTHONHOME")


@dataclass(frozen=True, slots=True)
class Service:
    """The pipes of a long-lived job."""

    stdin: IO[bytes]
    stdout: IO[bytes]


class Sandbox:
    """Runs jobs under one backend, from any number of threads."""

    def __init__(self, name: str, backend: str) -> None:
        """`backend` names a `policy.Confined` class as `module:class`. Supervisors import it."""
        self.name = name
        self.backend = backend
        self._idle: SimpleQueue[_Supervisor] = SimpleQueue()

    def run(self, job: Job, stdin: bytes = b"") -> Completed:
        with _memory_file(stdin) as given, _memory_file() as out, _memory_file() as err:
            supervisor = self._idle_supervisor()
            with ExitStack() as on_failure:
                on_failure.callback(supervisor.dismiss)
                supervisor.begin(job, (given, out, err))
                reply = supervisor.finish()
                on_failure.pop_all()
            self._idle.put(supervisor)
            stdout, stderr = (
                os.pread(file.fileno(), min(_size(file), job.limits.output_mb * MB), 0)
                for file in (out, err)
            )
        if "error" in reply:
            raise SandboxError(f"{reply['error']} {stderr.decode(errors='replace')}".strip())
        return Completed(**reply, stdout=stdout, stderr=stderr)

    @contextmanager
    def start(self, job: Job) -> Iterator[Service]:
        """Keep a job running until the block ends. Its standard error is dropped."""
        with ExitStack() as stack:
            supervisor = self._idle_supervisor()
            stack.callback(supervisor.dismiss)
            its_input, our_output = _pipe()
            our_input, its_output = _pipe()
            stack.enter_context(suppress(BrokenPipeError))
            service = Service(stack.enter_context(our_output), stack.enter_context(our_input))
            with its_input, its_output, _memory_file() as err:
                supervisor.begin(job, (its_input, its_output, err))
            yield service

    def _idle_supervisor(self) -> _Supervisor:
        with suppress(Empty):
            while not (supervisor := self._idle.get_nowait()).is_alive:
                pass
            return supervisor
        return _Supervisor(self.backend)


class _Supervisor:
    def __init__(self, backend: str) -> None:
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        needed = {key: os.environ[key] for key in _NEEDED_BY_PYTHON if key in os.environ}
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "voirdire.sandbox.supervisor", backend],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                cwd="/",
                # Not our whole search path: it can hold a folder of students' modules.
                env={**needed, "PYTHONPATH": SEARCH_PATH},
                start_new_session=True,
            )
        self.dismiss = weakref.finalize(self, _dismiss, self._socket, self._process)

    @property
    def is_alive(self) -> bool:
        """False in a forked copy of the owner too, which must start supervisors of its own."""
        return self._process.poll() is None

    def begin(self, job: Job, streams: Sequence[IO[bytes]]) -> None:
        with suppress(ConnectionError):  # `finish` says why.
            socket.send_fds(self._socket, [pickle.dumps(job)], [s.fileno() for s in streams])

    def finish(self) -> Any:
        with suppress(ConnectionError):
            if reply := self._socket.recv(_LARGEST_REPLY):
                return json.loads(reply)  # Not pickle: a supervisor has fewer rights than we do.
        last_words = self._process.communicate()[1].decode(errors="replace").splitlines()[-1:]
        raise SandboxError(" ".join(["The sandbox's supervisor stopped.", *last_words]))


def _dismiss(connection: socket.socket, process: subprocess.Popen[bytes]) -> None:
    with connection, process:
        if process.poll() is None:
            connection.shutdown(socket.SHUT_RDWR)


def _memory_file(content: bytes = b"") -> IO[bytes]:
    """Unlike a pipe, it never blocks, so nobody has to pump it."""
    file = os.fdopen(descriptors.of_memory(), "r+b")
    file.write(content)
    file.seek(0)
    return file


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _pipe() -> tuple[IO[bytes], IO[bytes]]:
    reader, writer = os.pipe()
    return os.fdopen(reader, "rb"), os.fdopen(writer, "wb")
