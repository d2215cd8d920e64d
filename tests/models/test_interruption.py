"""Ctrl-C and SIGTERM."""

import asyncio
import os
import signal
import threading

import pytest

import voirdire
from tests.support.command import scripted, start
from tests.support.data import write_files
from tests.support.judges import ScriptedJudge, make_pairs, write_pairs
from tests.support.marking import generous
from tests.support.server import ScriptedServer


def printing_class(root, size):
    programs = {f"submissions/s{number}.py": f"print({number})\n" for number in range(size)}
    return write_files(root, {"statement.md": "Print a number.", **programs})


@pytest.mark.parametrize(
    ("signals", "billed"),
    [([signal.SIGINT], 6), ([signal.SIGTERM], 6), ([signal.SIGINT, signal.SIGINT], 9)],
)
def test_calls_in_flight_are_stored_or_else_counted(tmp_path, runner, signals, billed):
    busy, go_on = threading.Event(), threading.Event()

    async def answer(body):
        if len(server.requests) == 4:
            busy.set()
        if len(server.requests) > 1:
            await asyncio.to_thread(go_on.wait, 60)
        return generous(body)

    source, out = printing_class(tmp_path / "class", 6), tmp_path / "run"
    with ScriptedServer(answer) as server:
        options = [*scripted(server), "--concurrency", 3, "--price", "0,1", "--out", out]
        process = start("grade", source, *options)
        assert busy.wait(60)
        process.send_signal(signals[0])
        assert any("Waiting for 3 calls in flight" in line for line in process.stderr)
        if signals[1:]:
            go_on.wait(0.1)  # Any sooner would be the first one's echo.
            process.send_signal(signals[1])
            process.wait(60)
        go_on.set()
        assert "Interrupted" in process.communicate()[1] and process.returncode == 3
        assert len(server.requests) == 4
        result = voirdire.grade(
            source,
            model="openai/scripted",
            connection=voirdire.Connection(server.url),
            budget=voirdire.Budget(price=(0, 1)),
            out=out,
        )
    (spending,) = result.spending
    assert result.finished and spending.total_calls == len(server.requests) == billed
    most = server.requests[0]["max_tokens"]
    assert spending.dollars == pytest.approx((6 * 5 + (billed - 6) * most) / 1e6)


class Interrupting(ScriptedJudge):
    """Presses Ctrl-C during its third call."""

    started = 0

    async def ask(self, request):
        self.started += 1
        if self.started == 3:
            os.kill(os.getpid(), signal.SIGINT)
        await asyncio.sleep(0.05)
        return await super().ask(request)


@pytest.fixture
def hearing():
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    assert signal.signal(signal.SIGINT, usual) is signal.default_int_handler


@pytest.mark.parametrize("in_a_notebook", [False, True])
def test_in_python_too(tmp_path, hearing, caplog, in_a_notebook):
    rubric = write_files(tmp_path, {"rubric.txt": "Prefer the better."}) / "rubric.txt"
    pairs, judge = write_pairs(tmp_path / "pairs.jsonl", make_pairs(12)), Interrupting()

    def evaluate():
        return voirdire.rubric_eval(rubric, pairs, model=judge, out=tmp_path / "run")

    async def cell():
        evaluate()

    with pytest.raises(KeyboardInterrupt):
        asyncio.run(cell()) if in_a_notebook else evaluate()
    assert "in flight" in caplog.text and 3 <= judge.started == judge.calls < 24
    assert evaluate().spending[0].total_calls == judge.started == 24


def test_an_interrupted_regrade_keeps_the_marks_of_unchanged_work(tmp_path, hearing, runner):
    def pressing(question):
        os.kill(os.getpid(), signal.SIGINT)
        return 10

    source, out = printing_class(tmp_path / "class", 3), tmp_path / "run"
    voirdire.grade(source, grader=lambda question: 80, out=out)
    write_files(source, {"submissions/s2.py": "print(77)\n"})
    with pytest.raises(KeyboardInterrupt):
        voirdire.grade(source, grader=voirdire.OwnGrader(pressing, concurrency=1), out=out)
    written = (out / "grades.csv").read_bytes()
    result = voirdire.report(out)
    assert [each.score for each in result.grades][:2] == [80, 80] and result.grades[2].score != 80
    assert (out / "grades.csv").read_bytes() == written and not result.finished
