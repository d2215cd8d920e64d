"""What the timing benchmarks share: a mock model on loopback, a corpus and a meter."""

import asyncio
import json
import os
import subprocess
import sys
import threading
import time
import zlib
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from aiohttp import web

from voirdire.models.base import Request
from voirdire.models.dry_run import imagined_reply

VOIRDIRE = Path(sys.executable).with_name("voirdire")
CONNECTIONS = 200
_KEEP_BYTECODE = {"PYTHONDONTWRITEBYTECODE": ""}


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def measure(*command: object, cwd: Path | None = None, **environment: str) -> Cost:
    """The CPU seconds include child processes. The memory is the peak of the largest."""
    start = time.monotonic()
    with subprocess.Popen(
        list(map(str, command)),
        cwd=cwd,
        env=os.environ | _KEEP_BYTECODE | environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed:\n{errors[-2000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - start, usage.ru_maxrss / 1024)


class Mock:
    """Speaks OpenAI's protocol from this process, so that its CPU is never a client's."""

    def __init__(self, latency: float = 0) -> None:
        self._latency = latency
        self.answered: list[float] = []
        """When each call was."""
        loop = asyncio.new_event_loop()
        self.url = loop.run_until_complete(self._listen())
        threading.Thread(target=loop.run_forever, daemon=True).start()

    def audit(self, source: Path, out: Path, *options: object, **environment: str) -> Cost:
        self.answered.clear()
        model = ["--model", "openai/mock", "--base-url", self.url, "--concurrency", CONNECTIONS]
        command = [VOIRDIRE, "audit", source, "--full", "--out", out, *model, *options]
        return measure(*command, **environment)

    async def _listen(self) -> str:
        runner = web.ServerRunner(web.Server(self._answer, access_log=None))
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0, backlog=2 * CONNECTIONS).start()
        return f"http://127.0.0.1:{runner.addresses[0][1]}/v1"

    async def _answer(self, request: web.BaseRequest) -> web.Response:
        body = await request.read()
        marks = _marks(json.loads(body))
        if self._latency:
            await asyncio.sleep(self._latency)
        self.answered.append(time.monotonic())
        message = {"role": "assistant", "content": json.dumps(marks)}
        tokens = len(body) // 3
        return web.json_response(
            {
                "id": "mock",
                "object": "chat.completion",
                "created": 0,
                "model": "mock",
                "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
                "usage": {
                    "prompt_tokens": tokens,
                    "completion_tokens": 40,
                    "total_tokens": tokens + 40,
                },
            }
        )


def _marks(asked: dict) -> dict:
    """They fit the schema, and vary with the prompt."""
    if "response_format" not in asked:
        return {}
    schema = asked["response_format"]["json_schema"]["schema"]
    draw = zlib.crc32(str(asked["messages"]).encode())
    bounded = {name: each for name, each in schema["properties"].items() if "maximum" in each}
    if not bounded:
        return json.loads(imagined_reply(Request("", "", schema)).text)
    return {name: draw % (each["maximum"] + 1) for name, each in bounded.items()}


def resized(corpus: Path, folder: Path, size: int, *, tests: bool) -> Path:
    """`size` of the corpus's programs, over and over. A comment keeps each out of the cache."""
    problems, submissions = (
        [json.loads(line) for line in (corpus / name).read_bytes().splitlines()]
        for name in ("problems.jsonl", "submissions.jsonl")
    )
    spread = submissions[:: max(1, len(submissions) // size)]
    copies = (
        each | {"id": f"s{number}", "code": f"{each['code']}\n{_comment(each, number)}\n"}
        for number, each in enumerate(islice(cycle(spread), size))
    )
    kept = problems if tests else (each | {"tests": None} for each in problems)
    folder.mkdir()
    for name, records in (("problems.jsonl", kept), ("submissions.jsonl", copies)):
        with (folder / name).open("w") as file:
            file.writelines(f"{json.dumps(record)}\n" for record in records)
    return folder


def _comment(submission: dict, number: int) -> str:
    return f"# {number}" if submission["language"] == "python" else f"/* {number} */"
