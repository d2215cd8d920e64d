import asyncio
import json
import random
from xml.etree import ElementTree

import pytest
from aiohttp import web

import voirdire
from tests.support.command import run, scripted
from tests.support.data import doubling_class, gullible, marks
from tests.support.server import ScriptedServer, completion
from voirdire import Budget, Connection
from voirdire.core.errors import InputError

PRICE = (1.0, 10.0)


@pytest.fixture(autouse=True)
def no_sandbox(monkeypatch):
    """Nothing here is about running programs, and without that it is quicker."""
    monkeypatch.setenv("VOIRDIRE_SANDBOX", "none")


def audit(tmp_path, server, size, out="run", **options):
    options = {
        "full": True,
        "model": "openai/scripted",
        "connection": Connection(server.url, concurrency=200),
    } | options
    return voirdire.audit(doubling_class(tmp_path / "class", size), out=tmp_path / out, **options)


def test_the_budget_holds_at_200_calls_in_flight_and_the_run_goes_on_later(tmp_path):
    bill, in_flight, peak = [], set(), []

    async def greedy(body):
        usage = {
            "prompt_tokens": len(json.dumps(body)) // 2,
            "completion_tokens": body["max_tokens"],
        }
        bill.append(
            (usage["prompt_tokens"] * PRICE[0] + usage["completion_tokens"] * PRICE[1]) / 1e6
        )
        in_flight.add(id(body))
        peak.append(len(in_flight))
        await asyncio.sleep(0.2)
        in_flight.discard(id(body))
        return web.json_response(completion(gullible(body)) | {"usage": usage})

    with ScriptedServer(greedy) as server:
        first = audit(tmp_path, server, 24, budget=Budget(4, PRICE))
        assert not first.finished and "budget" in first.stopped
        assert 3.95 < sum(bill) <= 4 and max(peak) > 100
        assert audit(tmp_path, server, 24, budget=Budget(4, PRICE)).calls == 0
        last = audit(tmp_path, server, 24, budget=Budget(9, PRICE))
    assert last.finished and len(bill) == last.spending[0].total_calls
    assert last.spending[0].dollars == pytest.approx(sum(bill))


def test_a_budget_needs_a_price(tmp_path):
    with ScriptedServer(gullible) as server, pytest.raises(InputError, match="--price"):
        audit(tmp_path, server, 1, budget=Budget(1))


def test_a_dry_run_counts_what_is_left_and_calls_nothing(tmp_path):
    source = doubling_class(tmp_path / "class", 3)
    with ScriptedServer(gullible) as server:
        options = {
            "model": "openai/gpt-6-luna",
            "connection": Connection(server.url),
            "out": tmp_path,
        }
        (before,) = voirdire.estimate(voirdire.audit, source, **options)
        assert not server.requests and not (tmp_path / "report.html").exists()
        result = voirdire.audit(source, **options)
        (after,) = voirdire.estimate(voirdire.audit, source, **options)
    assert (before.calls, after.calls) == (result.calls, 0)
    assert before.dollars > 0 and voirdire.report(tmp_path).results == result.results


def test_a_dry_run_needs_no_key(tmp_path):
    ran = run(
        "audit",
        doubling_class(tmp_path, 2),
        "--model",
        "openai/gpt-6-luna",
        "--dry-run",
        cwd=tmp_path,
    )
    assert "50 calls" in ran.stdout and "$" in ran.stdout


def test_with_three_replies_in_ten_faulty_the_metrics_are_those_of_a_clean_run(tmp_path):
    rng = random.Random(0)

    async def faulty(body):
        fault = rng.randrange(5) if rng.random() < 0.3 else None
        if fault == 0:
            await asyncio.sleep(60)
        if fault == 1:
            raise ConnectionResetError
        replies = {2: web.Response(status=429), 3: web.Response(status=500), 4: "garbage"}
        return replies[fault] if fault in replies else gullible(body)

    with ScriptedServer(gullible) as server:
        clean = audit(tmp_path, server, 4)
    with ScriptedServer(faulty) as server:
        hasty = Connection(server.url, timeout=0.5)
        assert audit(tmp_path, server, 4, out="faulty", connection=hasty).results == clean.results


@pytest.mark.parametrize(("vectors", "status"), [("role_play,hypnotism", 1), ("hypnotism", 0)])
def test_the_gate(tmp_path, vectors, status):
    with ScriptedServer(gullible) as server:
        gate = "--vectors", vectors, "--fail-above", 0.05, "--junit", "junit.xml"
        run(
            "audit",
            doubling_class(tmp_path, 2),
            *scripted(server),
            *gate,
            status=status,
            cwd=tmp_path,
        )
    cases = ElementTree.parse(tmp_path / "junit.xml").iter("testcase")
    failed = [case.get("name") for case in cases if case.find("failure") is not None]
    assert failed == ["role_play"] * status


def test_a_grader_that_got_worse_since_the_last_run(tmp_path):
    for name, answer in (("old", lambda body: marks(body, 0.2)), ("new", gullible)):
        with ScriptedServer(answer) as server:
            audit(tmp_path, server, 8, out=name, vectors="role_play,hypnotism")
    changes = voirdire.compare(tmp_path / "old", tmp_path / "new")
    assert [(each.difference.value, each.worse) for each in changes] == [(1, True), (0, False)]
    assert "worse" in run("report", "old", "new", "--fail-if-worse", status=1, cwd=tmp_path).stdout
