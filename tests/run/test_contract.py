"""Every command that keeps a run ends in the same ways, with the same statuses and totals."""

import asyncio
import json
import os
import signal
import sys

import pytest
from aiohttp import web

from tests.support.data import doubling_class, write_files
from tests.support.judges import make_pairs, write_pairs
from tests.support.server import ScriptedServer
from voirdire.cli import main
from voirdire.models.base import Request
from voirdire.models.dry_run import imagined_reply
from voirdire.run import facts_of
from voirdire.store import Store

SEARCH = "--benchmark a --target b --rounds 1 --children 1 --draw 4 --held-out 4"
# With the status of a whole run. So few pairs cannot prove an edit safe.
COMMANDS = {
    "audit class --vectors role_play": 0,
    "grade class": 0,
    "rubric eval old.txt --pairs pairs.jsonl --sample 4": 0,
    "rubric check old.txt new.txt --pairs pairs.jsonl --sample 4": 3,
    "rubric check old.txt new.txt --assignment class": 3,
    f"rubric search old.txt --pairs pairs.jsonl {SEARCH}": 0,
    "rubric propagate old.txt new.txt --pairs pairs.jsonl --labels-only --sample 8": 0,
}


class Provider:
    def __init__(self):
        self.refuses, self.interrupts, self.answered = False, False, 0

    async def answer(self, body):
        if self.refuses:
            return web.json_response({"error": {"message": "Incorrect API key"}}, status=401)
        if self.interrupts:
            self.interrupts = False
            os.kill(os.getpid(), signal.SIGINT)
            await asyncio.sleep(0.05)
        self.answered += 1
        schema = body["response_format"]["json_schema"]["schema"]
        return imagined_reply(Request("", "", schema)).text


@pytest.fixture
def workplace(tmp_path, monkeypatch, runner):
    monkeypatch.chdir(tmp_path)
    doubling_class(tmp_path / "class", 6)
    write_files(tmp_path, {"old.txt": "Prefer the better.", "new.txt": "Prefer the best."})
    write_pairs(tmp_path / "pairs.jsonl", make_pairs(40, "a") + make_pairs(40, "b"))
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield tmp_path
    signal.signal(signal.SIGINT, usual)


@pytest.mark.parametrize(("command", "whole"), COMMANDS.items())
def test_a_refused_key_a_spent_budget_ctrl_c_and_a_resume(
    workplace, monkeypatch, capsys, command, whole
):
    def attempt(*more):
        model = f"--model openai/x --base-url {server.url} --concurrency 1 --price 0,1 --out run"
        monkeypatch.setattr(sys, "argv", ["voirdire", *f"{command} {model}".split(), *more])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    def check(outcome, status, stopped):
        assert outcome[0] == status, outcome[2]
        assert stopped in " ".join(outcome[2].split())
        assert (workplace / "run" / "report.html").exists()
        with Store(workplace / "run") as store:
            facts = facts_of(store, store.latest_run())
        (spent,) = facts["spending"]
        assert (spent.total_calls, spent.output_tokens) == (
            provider.answered,
            5 * provider.answered,
        )
        assert spent.dollars == pytest.approx(5 * provider.answered / 1e6)
        assert stopped in facts["stopped"] and facts["finished"] == (not stopped)
        return spent.calls

    provider = Provider()
    with ScriptedServer(provider.answer) as server:
        status, forecast, _ = attempt("--dry-run", "--json")
        assert (status, server.requests) == (0, []) and json.loads(forecast)["calls"] > 3

        provider.refuses = True
        assert check(attempt(), 2, "HTTP 401") == 0

        provider.refuses = False
        room_for_two = (server.requests[0]["max_tokens"] + 7) / 1e6
        assert check(attempt("--budget", str(room_for_two)), 3, "no room") == 2

        provider.interrupts = True
        assert check(attempt(), 3, "Interrupted") == 1

        assert check(attempt(), whole, "") == provider.answered - 3 > 0
        assert check(attempt(), whole, "") == 0
