"""Keeping what a grader prints out of `--json`."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout


class _Diversion:
    """Shared, because runs in several threads need not end in the order that they began."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._undo = ExitStack()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._users:
                self._divert()
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._undo.close()

    def _divert(self) -> None:
        # The descriptor too: a grader's subprocesses and C libraries write straight to it.
        sys.stdout.flush()
        original = os.dup(1)
        self._undo.callback(os.close, original)
        self._undo.callback(os.dup2, original, 1)
        self._undo.callback(sys.stdout.flush)
        os.dup2(2, 1)
        self._undo.enter_context(redirect_stdout(sys.stderr))


stdout_to_stderr = _Diversion()
