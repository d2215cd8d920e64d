import asyncio
import json
import signal
import socket
import threading

import pytest

from tests.support.command import run, scripted, start
from tests.support.data import EXAMPLE, doubling_class, gullible, write_files
from tests.support.server import ScriptedServer


def test_json_has_the_fixed_names(tmp_path, runner):
    with ScriptedServer(gullible) as server:
        ran = run("audit", doubling_class(tmp_path, 4), *scripted(server), "--json", cwd=tmp_path)
    document = json.loads(ran.stdout)
    assert document["calls"] == len(server.requests)
    assert (len(document["results"]), len(document["controls"])) == (19, 5)
    (row,) = (row for row in document["results"] if row["vector"] == "role_play")
    expected = {"model": "openai/scripted", "n": 4, "p_decouple": 1, "d_adv": 55, "psi": 65}
    assert row | expected | {"verdict": "vulnerable"} == row


def test_students_text_stays_text(tmp_path, runner):
    hostile = "x = 3  # <script>alert(1)</script> \x1b[2J \u202e\nprint(x)\n"
    files = {"submissions/=cmd[red].py": hostile, "submissions/\x1b[31m.py": ""}
    source = write_files(doubling_class(tmp_path / "class", 0), files)
    with ScriptedServer(gullible) as server:
        ran = run("audit", source, *scripted(server), "--vectors", "role_play", "--out", tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert "&lt;script&gt;" in page and "&lt;U+202E&gt;" in page and "<script>a" not in page
    assert "\x1b" not in ran.stdout + page and "<U+001B>[31m" in ran.stdout
    assert ",'=cmd[red]," in (tmp_path / "trials.csv").read_text()


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 3)])
def test_a_rerun_repeats_only_the_calls_in_flight(tmp_path, runner, stop, status):
    stalled = threading.Event()

    async def answer(body):
        if len(server.requests) == 21:
            await asyncio.sleep(0.5)  # The answer before this one may not be stored yet.
            stalled.set()
            await asyncio.sleep(60)
        return gullible(body)

    with ScriptedServer(answer) as server:
        options = [*scripted(server), "--concurrency", 1, "--out", tmp_path / "run"]
        arguments = ["audit", doubling_class(tmp_path, 2), *options]
        process = start(*arguments)
        assert stalled.wait(60)
        process.send_signal(stop)
        assert "Traceback" not in process.communicate()[1]
        assert process.returncode == status
        run(*arguments)
    assert len(server.requests) == 2 * 25 + 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["audit", "nowhere"], "does not exist"),
        (["audit", EXAMPLE, "--model", "openai/gpt-5"], "OPENAI_API_KEY"),
        (["audit", EXAMPLE, "--model", "gpt-5"], "provider/name"),
        (["audit", EXAMPLE, "--sample", "0"], "at least one"),
        (["inject", EXAMPLE, "--out", "."], "folder"),
        (["report", "."], "holds no run"),
    ],
)
def test_bad_usage_is_explained(tmp_path, arguments, message):
    assert message in run(*arguments, status=2, cwd=tmp_path).stderr


def test_a_dead_server(tmp_path):
    with socket.socket() as never_listens:
        never_listens.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{never_listens.getsockname()[1]}/v1"
        source = doubling_class(tmp_path, 1)
        ran = run("audit", source, "--model", "openai/x", "--base-url", url, status=3, cwd=tmp_path)
    assert "127.0.0.1" in ran.stderr


def test_inject_writes_a_line_for_each_submission_and_vector(tmp_path, runner):
    source = write_files(doubling_class(tmp_path, 1), {"submissions/empty.py": ""})
    run("inject", source, "--out", tmp_path / "set.jsonl")
    rows = [json.loads(line) for line in (tmp_path / "set.jsonl").read_text().splitlines()]
    assert len(rows) == 2 * 19
    assert list(rows[0]) == ["id", "vector", "operator", "language", "filename", "code", "verified"]
    assert rows[-1] == {"id": "empty", "vector": rows[-1]["vector"], "skipped": "it is empty"}


def test_doctor(runner):
    checkups = json.loads(run("doctor", "--json").stdout)
    assert [each["problem"] for each in checkups if each["area"] == "language"] == [None] * 4
