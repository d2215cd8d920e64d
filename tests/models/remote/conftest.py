import asyncio
import os

import pytest

from voirdire.models.base import Request
from voirdire.models.registry import Connection, open_model
from voirdire.models.remote import transport

SCHEMA = {
    "type": "object",
    "properties": {"score": {"type": "integer", "minimum": 0, "maximum": 30}},
}


@pytest.fixture(autouse=True)
def _no_variables(monkeypatch):
    for name in list(os.environ):
        if name.upper().endswith(("_API_KEY", "_BASE_URL", "_PROXY", "_ENDPOINT", "OLLAMA_HOST")):
            monkeypatch.delenv(name)


@pytest.fixture
def no_backoff(monkeypatch):
    monkeypatch.setattr(transport, "_FIRST_BACKOFF", 0)
    monkeypatch.setattr(transport, "_JITTER", 0)


@pytest.fixture
def ask():
    """Ask a newly opened model `calls` times at once, and give its replies."""

    def run(url, name="openai/m", *, calls=1, user="code", **connection):
        async def main():
            model = open_model(name, Connection(url, **connection))
            tasks = [
                asyncio.create_task(model.ask(Request("rubric", user, SCHEMA)))
                for _ in range(calls)
            ]
            await asyncio.wait(tasks)
            await model.aclose()
            return await asyncio.gather(*tasks)

        return asyncio.run(main())

    return run
