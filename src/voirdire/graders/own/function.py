"""A Python function as a grader."""

import asyncio
import inspect
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Any, SupportsFloat

from pydantic_core import to_json

from voirdire.core.surrogates import encodable_values
from voirdire.graders.base import Question
from voirdire.graders.own.description import GradingFunction
from voirdire.graders.own.target import GraderFailed, GraderTarget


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

    return GraderTarget(name or _name(function), call, sources)


def _name(function: GradingFunction) -> str:
    named = function if hasattr(function, "__qualname__") else type(function)
    return f"py:{named.__module__}:{named.__qualname__}"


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
