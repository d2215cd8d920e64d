"""The clients that overhead.py times. Each sends the same distinct 2 KB prompts.

python benchmarks/clients.py bare|voirdire|priced|inspect URL CALLS CONNECTIONS

Each imports its own library only, and stores what it stores in the working directory.
"""

import asyncio
import json
import sys
from pathlib import Path

SYSTEM = "Mark the program. Reply with one JSON object."
MARKS = {name: {"type": "integer", "minimum": 0, "maximum": 20} for name in "abcde"}
SCHEMA = {"type": "object", "properties": MARKS, "required": list(MARKS)}


def prompts(calls: int):
    return (f"# {number}\n" + "total = total + step\n" * 97 for number in range(calls))


async def bare(url: str, calls: int, connections: int) -> None:
    import aiohttp

    remaining = prompts(calls)
    form = {"type": "json_schema", "json_schema": {"name": "reply", "schema": SCHEMA}}

    async def work(session: aiohttp.ClientSession) -> None:
        for prompt in remaining:
            messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": prompt}]
            body = {"model": "mock", "messages": messages, "response_format": form}
            async with session.post(f"{url}/chat/completions", json=body) as response:
                json.loads((await response.json())["choices"][0]["message"]["content"])

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        await asyncio.gather(*(work(session) for _ in range(connections)))


async def voirdire(url: str, calls: int, connections: int, name: str = "openai/mock") -> None:
    from voirdire.core.budget import Budget
    from voirdire.core.concurrency import for_each
    from voirdire.core.progress import SILENT
    from voirdire.models.asking import Answer
    from voirdire.models.base import Request
    from voirdire.models.registry import Connection, open_model
    from voirdire.run.ledger import Ledger
    from voirdire.store import Store

    model = open_model(name, Connection(url, concurrency=connections))
    with Store(Path(), write=True) as store:
        ledger = Ledger(store, Budget(), SILENT)
        asker = ledger.asker(model)
        ledger.open()

        async def ask(prompt: str) -> None:
            assert isinstance(await asker.ask(Request(SYSTEM, prompt, SCHEMA)), Answer)

        await for_each(prompts(calls), ask, connections)
        ledger.close("run")
    await model.aclose()


async def priced(url: str, calls: int, connections: int) -> None:
    """The mock under a name that has a list price, so that every call is costed and booked."""
    await voirdire(url, calls, connections, "openai/gpt-4o-mini")


async def inspect(url: str, calls: int, connections: int) -> None:
    from inspect_ai import Task, eval_async
    from inspect_ai.dataset import Sample
    from inspect_ai.scorer import includes

    (log,) = await eval_async(
        Task([Sample(prompt, target="{") for prompt in prompts(calls)], scorer=includes()),
        model="openai-api/mock/mock",
        model_base_url=url,
        model_args={"api_key": "none"},
        system_message=SYSTEM,
        max_connections=connections,
        log_realtime=False,
    )
    assert log.status == "success", log.error


if __name__ == "__main__":
    client, url, *numbers = sys.argv[1:]
    clients = {each.__name__: each for each in (bare, voirdire, priced, inspect)}
    asyncio.run(clients[client](url, *map(int, numbers)))
