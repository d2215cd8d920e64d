"""A scripted OpenAI-compatible server on loopback, run in a thread of its own."""

import asyncio
import inspect
import threading
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, Self

from aiohttp import web

Body = dict[str, Any]
Answer = str | web.StreamResponse


def completion(text: str | None, finish_reason: str = "stop", **message: Any) -> Body:
    return {
        "choices": [{"message": {"content": text, **message}, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 10, "completion_tokens": 5},
    }


class ScriptedServer:
    """Answers each POST with `answer(body)`: a reply's text, or a whole response.

    If `answer` raises `ConnectionResetError`, the connection is dropped.
    """

    def __init__(self, answer: Callable[[Body], Answer | Awaitable[Answer]]) -> None:
        self.requests: list[Body] = []
        self.headers: list[dict[str, str]] = []
        """Each request's, with names in lower case."""
        self.paths: list[str] = []
        self._answer = answer
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        self._run(self._start())
        self.origin = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.url = f"{self.origin}/v1"
        return self

    def __exit__(self, *_: object) -> None:
        self._run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _run(self, step: Coroutine[Any, Any, None]) -> None:
        asyncio.run_coroutine_threadsafe(step, self._loop).result()

    async def _start(self) -> None:
        app = web.Application(client_max_size=2**26)
        app.router.add_post("/{path:.*}", self._handle)
        self._runner = web.AppRunner(
            app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        body = await request.json()
        self.requests.append(body)
        self.headers.append({name.lower(): value for name, value in request.headers.items()})
        self.paths.append(request.raw_path)
        try:
            answer = self._answer(body)
            if inspect.isawaitable(answer):
                answer = await answer
        except ConnectionResetError:
            if request.transport:
                request.transport.abort()
            return web.Response()
        return web.json_response(completion(answer)) if isinstance(answer, str) else answer
