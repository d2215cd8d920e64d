import asyncio
import random
import time
from email.utils import formatdate

import pytest
from aiohttp import web

from tests.support.server import ScriptedServer
from voirdire.core.errors import RunStopped
from voirdire.core.grade import Outcome
from voirdire.models.remote import health, transport
from voirdire.models.remote.transport import LARGEST_REPLY


@pytest.mark.usefixtures("no_backoff")
def test_a_flaky_server_is_ridden_out(ask, monkeypatch):
    monkeypatch.setattr(health, "SHORTEST_HANG", 0.3)
    chance = random.Random(0)

    async def answer(_):
        match chance.randrange(17):
            case 0:
                return web.Response(status=429)
            case 1:
                return web.Response(status=500)
            case 2:
                await asyncio.sleep(600)
            case 3:
                raise ConnectionResetError
            case 4:
                return web.Response(body=b"\xff<html>")
        return "ok"

    news = []
    with ScriptedServer(answer) as server:
        replies = ask(server.url, calls=60, on_retry=news.append)
    assert {reply.text for reply in replies} == {"ok"}
    assert len(news) >= len(server.requests) - len(replies) > 0


def test_a_dead_server_stops_the_run_within_seconds(ask):
    with ScriptedServer(lambda _: "ok") as server:
        pass
    start = time.monotonic()
    with pytest.raises(RunStopped, match="not answering"):
        ask(server.url, calls=200, concurrency=200)
    assert time.monotonic() - start < 10


def test_a_server_that_only_fails_stops_the_run(ask, monkeypatch, no_backoff):
    monkeypatch.setattr(health, "_SHORT_PATIENCE", 0)
    with (
        ScriptedServer(lambda _: web.Response(status=503, text="no model loaded")) as server,
        pytest.raises(RunStopped, match="no model loaded"),
    ):
        ask(server.url, calls=20)


def test_retry_after_is_obeyed(ask):
    times = []

    def answer(_):
        times.append(time.monotonic())
        return "ok" if times[1:] else web.Response(status=429, headers={"retry-after-ms": "600"})

    with ScriptedServer(answer) as server:
        ask(server.url)
    assert times[1] - times[0] >= 0.6


def test_a_long_wait_stops_the_run(ask):
    later = web.Response(status=429, headers={"Retry-After": formatdate(time.time() + 3600)})
    with ScriptedServer(lambda _: later) as server, pytest.raises(RunStopped, match="no requests"):
        ask(server.url)


def test_the_rate_is_limited(ask):
    start = time.monotonic()
    with ScriptedServer(lambda _: "ok") as server:
        ask(server.url, calls=30, rpm=1200)
    assert time.monotonic() - start >= 0.45


def test_concurrency_shrinks_to_what_the_server_takes(ask):
    busy = asyncio.Semaphore(8)

    async def answer(_):
        if busy.locked():
            return web.Response(status=429, headers={"retry-after-ms": "50"})
        async with busy:
            await asyncio.sleep(0.01)
        return "ok"

    with ScriptedServer(answer) as server:
        replies = ask(server.url, calls=200)
    assert {reply.text for reply in replies} == {"ok"}
    assert len(server.requests) < 500


@pytest.mark.usefixtures("no_backoff")
def test_a_huge_reply_is_not_read(ask):
    with ScriptedServer(lambda _: web.Response(body=b" " * 2 * LARGEST_REPLY)) as server:
        [reply] = ask(server.url)
    assert (reply.outcome, reply.detail) == (Outcome.FAILED, "the reply is over 4 MB")


@pytest.mark.usefixtures("no_backoff")
@pytest.mark.parametrize(("status", "advice", "attempts"), [(500, "false", 1), (400, "true", 8)])
def test_the_servers_advice_on_retrying_is_taken(ask, status, advice, attempts):
    headers = {"x-should-retry": advice}
    with ScriptedServer(lambda _: web.Response(status=status, headers=headers)) as server:
        ask(server.url)
    assert len(server.requests) == attempts


def test_a_silent_server_is_reported_while_it_is_awaited(ask, monkeypatch):
    monkeypatch.setattr(transport, "LONGEST_SILENCE", 0.05)
    news = []
    with ScriptedServer(lambda _: asyncio.sleep(0.2, "ok")) as server:
        [reply] = ask(server.url, on_retry=news.append)
    assert reply.text == "ok"
    assert "still waiting" in news[0]
