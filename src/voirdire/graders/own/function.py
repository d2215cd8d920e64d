"""A Python function as a grader, given as itself or as `py:MODULE:FUNCTION`."""

import asyncio
import importlib
import inspect
import os
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, redirect_stdout
from operator import attrgetter
from pathlib import Path
from typing import Any, SupportsFloat

from pydantic_core import to_json

from voirdire.core.errors import InputError
from voirdire.core.surrogates import encodable_values
from voirdire.graders.base import Question
from voirdire.graders.own.description import GradingFunction
from voirdire.graders.own.target import GraderFailed, GraderTarget, secrets_in_environment
from voirdire.models.remote.endpoint import Secrets


def function_target(
    function: GradingFunction, name: str = "", sources: Sequence[Path] = ()
) -> GraderTarget:
    async def call(question: Question) -> str:
        try:
            answer = await _in_thread(function, question)
            answer = await answer if inspect.isawaitable(answer) else answer
            answer = encodable_values(answer)
            return answer if isinstance(answer, str) else to_json(answer, fallback=_plain).decode()
        except (Exception, SystemExit) as error:
            raise GraderFailed(f"raised {type(error).__name__}: {error}") from None

    named = function if hasattr(function, "__qualname__") else type(function)
    return GraderTarget(name or f"py:{named.__module__}:{named.__qualname__}", call, sources)


def _plain(value: object) -> float | str:
    return float(value) if isinstance(value, SupportsFloat) else repr(value)  # NumPy's numbers


def _in_thread(function: GradingFunction, question: Question) -> asyncio.Future[Any]:
    """Not in a pool, whose threads are waited for: a function that hangs would hang the exit."""
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(function(question))
        except (SystemExit, StopIteration) as error:  # an event loop cannot carry these
            future.set_exception(RuntimeError(repr(error)))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(future)


@contextmanager
def imported_target(text: str, folder: Path) -> Iterator[GraderTarget]:
    """The user's modules are forgotten afterwards, so that the next run sees an edit."""
    where, _, attribute = text.removeprefix("py:").rpartition(":")
    if not (where and attribute):
        raise InputError(
            f"{text} names no function.", fix="Write py:MODULE:FUNCTION or py:FILE.py:FUNCTION."
        )
    file = (folder / where).resolve() if where.endswith(".py") else None
    root, name = (file.parent, file.stem) if file else (folder.resolve(), where)
    if file and not file.is_file():
        raise InputError(f"There is no file {file}.")
    before = set(sys.modules)
    sys.path.insert(0, str(root))
    importlib.invalidate_caches()
    # Bytecode would hide an edit that keeps the file's length and is made within a second.
    writes_none, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        try:
            module = importlib.import_module(name)
            function = attrgetter(attribute)(module)
        except (Exception, SystemExit) as error:
            why = Secrets(secrets_in_environment()).safe_message(f"{type(error).__name__}: {error}")
            raise InputError(f"Cannot load {text} from {root} ({why}).") from None
        if file and _file_of(name) != file:
            raise InputError(f"Another module is named {name}.", fix=f"Rename {file}.")
        if not callable(function):
            raise InputError(f"{text} is not a function.")
        ours = _loaded_from(root, before)
        # What was imported earlier may no longer be what its file says.
        yield function_target(function, text, list(ours.values()) if name in ours else [])
    finally:
        sys.dont_write_bytecode = writes_none
        sys.path.remove(str(root))
        for each in _loaded_from(root, before):
            del sys.modules[each]


def _loaded_from(root: Path, before: set[str]) -> dict[str, Path]:
    """Leaves out the packages of a virtual environment that lies under `root`."""
    return {
        name: file
        for name in sorted(set(sys.modules) - before)
        if (file := _file_of(name))
        and file.with_suffix("").is_relative_to(root / name.partition(".")[0])
    }


def _file_of(name: str) -> Path | None:
    file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
    return Path(file) if file else None


class _Diversion:
    """Keeps what a grader prints out of `--json`.

    It is shared, because runs in several threads need not end in the order that they began."""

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
