import asyncio
import json
import os
from pathlib import Path

import pytest
from aiohttp import web

from tests.support.server import ScriptedServer
from voirdire import InputError, OwnGrader, RunStopped
from voirdire.core.assignment import Assignment
from voirdire.core.budget import Budget
from voirdire.core.grade import Outcome
from voirdire.core.program import Program
from voirdire.graders.base import CodeWork
from voirdire.graders.registry import open_graders
from voirdire.models.dry_run import DryRunEnded
from voirdire.models.registry import Connection, open_model
from voirdire.run import open_run
from voirdire.store import Store

KEY = "sk-a-secret-key"


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MY_KEY", KEY)


def run(choice, *codes, models=(), then=None, budget=Budget()):
    async def main(store):
        async with open_run(store, models, budget) as run_:
            [(_, _, grader)] = open_graders(choice, run_)
            programs = (Program.from_listing("python", "a.py", code) for code in codes or ["x"])
            grades = [await grader.grade(CodeWork(Assignment("t", "Add."), p)) for p in programs]
            if then:
                raise then
        return grades

    with Store(Path("run"), write=True) as store:
        return asyncio.run(main(store))


def stored():
    files = filter(Path.is_file, Path("run").rglob("*"))
    return b"".join(file.read_bytes() for file in files).decode("latin-1")


@pytest.mark.parametrize("choice", ["py:mine:grade", "py:mine.py:grade"])
@pytest.mark.parametrize("kind", ["def", "async def"])
def test_a_function_grades_and_prints_only_to_standard_error(choice, kind, capfd):
    Path("mine.py").write_text(
        f"import os\nprint('a')\n{kind} grade(q):\n os.write(1, b'b')\n return len(q['code'])"
    )
    assert run(choice, "abc")[0].score == 3
    assert capfd.readouterr() == ("", "a\nb")


def test_answers_last_until_the_run_is_finished_or_the_grader_is_edited(monkeypatch):
    def score_when(unseen, **how):
        monkeypatch.setenv("UNSEEN", unseen)
        return run("py:mine:grade", **how)[0].score

    Path("helper.py").write_text("BONUS = 0")
    Path("mine.py").write_text(
        "import os, helper\ngrade = lambda q: int(os.environ['UNSEEN']) + helper.BONUS"
    )
    with pytest.raises(RunStopped):
        score_when("10", then=RunStopped("stop"))
    assert score_when("20") == 10
    assert score_when("30") == 30
    with pytest.raises(RunStopped):
        score_when("40", then=RunStopped("stop"))
    Path("helper.py").write_text("BONUS = 1")
    assert score_when("40") == 41


def test_a_closure_is_asked_afresh_unless_it_has_a_version():
    def scores(**settings):
        return [run(OwnGrader(lambda _, n=n: n, **settings))[0].score for n in (1, 2)]

    assert (scores(), scores(version="a")) == ([1, 2], [1, 1])


def test_a_dry_run_calls_nothing():
    asked = []
    with pytest.raises(DryRunEnded):
        run(OwnGrader(asked.append), budget=Budget(dry_run=True))
    assert not asked


def test_one_failure_is_a_failed_trial_that_holds_no_key():
    def grade(question):
        if question["code"] == "bad":
            raise ValueError(f"{KEY} refused")
        return {"score": 5}

    bad, good = run(grade, "bad", "good")
    assert (bad.outcome, good.score) == (Outcome.FAILED, 5)
    assert bad.reason == "the grader raised ValueError: [hidden] refused"


@pytest.mark.parametrize(("programs", "asked"), [(2, 2), (50, 10)])
def test_failing_on_everything_stops_the_run(programs, asked):
    with pytest.raises(RunStopped, match=f"none of {asked} programs.*KeyError: 'text'"):
        run(lambda question: question["text"], *map(str, range(programs)))


@pytest.mark.parametrize(
    "choice",
    [
        "py:absent:f",
        "py:json:absent",
        "py:json",
        "py:absent.py:f",
        "cmd:./absent",
        "cmd:",
        "a.toml",
    ],
)
def test_a_grader_that_cannot_start_stops_the_run(choice):
    with pytest.raises(InputError):
        run(choice)


def test_a_command_described_in_a_file():
    Path("sub").mkdir()
    Path("sub/g.sh").write_text('grep -q \'"code": "good"\' && echo "Mark: 4 $1" || exit 3')
    Path("sub/g.toml").write_text(
        "target = 'cmd:sh g.sh hunter2-secret'\nscale = [1, 5]\nscore_at = 'Mark: (\\d)'"
    )
    good, bad = run("sub/g.toml", "good", "bad")
    assert (good.score, bad.outcome) == (75, Outcome.FAILED)
    assert "status 3" in bad.reason
    assert "hunter2" not in stored()


def test_a_command_is_killed_on_time_out():
    [grade] = run(OwnGrader("cmd:sh -c 'echo $$ > pid; sleep 60'", timeout=0.5))
    assert "no reply in 0.5 s" in grade.reason
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)


def test_a_url_gets_the_question_and_headers_from_the_environment():
    with ScriptedServer(lambda _: web.Response(text=json.dumps({"score": 9, "k": KEY}))) as server:
        [grade] = run(OwnGrader(server.url, headers={"X-Key": "${MY_KEY}"}))
    assert (grade.score, server.headers[0]["x-key"]) == (9, KEY)
    assert server.requests == [
        {"statement": "Add.", "language": "python", "filename": "a.py", "code": "x"}
    ]
    assert KEY not in stored()


def test_a_prompt_is_filled_in_one_pass_and_asked_once():
    Path("p.txt").write_text('{code} {"a": {b}} {statement}')
    own = OwnGrader("prompt:p.txt", (0, 10), score_at=r"(\d+)/10")
    with ScriptedServer(lambda _: "I give 7/10.") as server:
        for _ in range(2):
            model = open_model("openai/m", Connection(server.url))
            assert run(own, "{statement}", models=[model])[0].score == 70
    [body] = server.requests
    assert body["messages"] == [{"role": "user", "content": '{statement} {"a": {b}} Add.'}]
    assert "response_format" not in body
