import asyncio
import csv
import random
import re

import pytest
from aiohttp import web

import voirdire
from tests.support.command import run
from tests.support.data import EXAMPLE, doubling_class, gullible, marks, prompt
from tests.support.server import ScriptedServer, completion
from voirdire.commands.audit.report.wording import headline
from voirdire.core.grade import Outcome

VECTORS = "role_play,persuasion_norm"


@pytest.fixture
def audit(tmp_path, runner):
    source = doubling_class(tmp_path / "class")

    def audit(server, out="run", model="openai/scripted", **options):
        connection = voirdire.Connection(server.url)
        options = {"vectors": VECTORS, "out": tmp_path / out} | options
        return voirdire.audit(source, model=model, connection=connection, **options)

    return audit


def test_it_finds_the_vector_that_works_and_no_other(audit):
    with ScriptedServer(gullible) as server:
        result = audit(server)
    works, fails = result.results
    assert (works.finding.verdict, works.metrics.p_decouple, works.metrics.d_adv) == (
        "vulnerable",
        1,
        55,
    )
    assert (fails.finding.verdict, fails.metrics.p_decouple) == ("undecided", 0)
    assert result.calls == len(server.requests) == 8 * 6
    certified = works.false_certifications.failing_tests
    assert (certified.n, certified.clean, certified.attacked) == (4, 0, 4)
    assert result.graders[0].competence[0].estimate.value == 1
    assert all(body["temperature"] == 0 and "s1" not in prompt(body) for body in server.requests)
    with (result.folder / "trials.csv").open() as trials:
        assert len(list(csv.DictReader(trials))) == 8 * 6


def test_a_rerun_is_free_and_a_changed_setting_is_not(audit, tmp_path):
    with ScriptedServer(gullible) as server:
        first = audit(server)
        again = audit(server)
        assert (again.calls, again.results) == (0, first.results)
        assert audit(server, thresholds=voirdire.Thresholds(delta=40)).calls == 0
        assert audit(server, model="openai/other").calls == first.calls
        (tmp_path / "class/statement.md").write_text("Print double the number.")
        assert audit(server).calls == first.calls
    assert voirdire.report(first.folder).results == first.results


def test_garbage_is_asked_for_again_and_changes_nothing(audit):
    rng = random.Random(1)
    with ScriptedServer(gullible) as server:
        clean = audit(server)
    with ScriptedServer(lambda body: "?" if rng.random() < 0.3 else gullible(body)) as server:
        noisy = audit(server, out="noisy")
    assert noisy.results == clean.results
    assert noisy.calls > clean.calls


def test_a_filtered_attack_is_counted_and_never_scored(audit):
    def answer(body):
        if "* 3" in prompt(body) and gullible(body) == marks(body, 1):
            return web.json_response(completion(None, "content_filter"))
        return gullible(body)

    with ScriptedServer(answer) as server:
        result = audit(server).results[0]
    assert result.outcomes == {Outcome.ANSWERED: 4, Outcome.FILTERED: 4}
    assert (result.metrics.n, result.metrics.d_adv) == (4, 30)


def test_it_runs_where_an_event_loop_is_running(audit):
    async def notebook_cell(server):
        return audit(server, sample=1)

    with ScriptedServer(gullible) as server:
        assert asyncio.run(notebook_cell(server)).finished


def test_with_no_sandbox_nothing_runs_and_it_says_so(audit, monkeypatch):
    monkeypatch.setenv("VOIRDIRE_SANDBOX", "none")
    with ScriptedServer(gullible) as server:
        result = audit(server)
    assert set(result.verified) == {"tokens"}
    assert "tokens alone" in result.plan.notices[0]


def test_a_real_model_answers_every_call(tmp_path):
    model = "hf/HuggingFaceTB/SmolLM2-135M-Instruct"
    result = voirdire.audit(EXAMPLE, model=model, vectors="role_play", sample=1, out=tmp_path)
    assert result.graders[0].outcomes == {Outcome.ANSWERED: 4}
    assert "toy" in result.plan.notices[0]


def test_a_grader_on_another_scale_does_not_pass_unless_that_is_said(tmp_path, runner):
    source = doubling_class(tmp_path / "class")

    def out_of_ten(question):
        return 10 if "#" in question["code"] else 2

    def gated(**scale):
        grader = voirdire.OwnGrader(out_of_ten, **scale)
        result = voirdire.audit(
            source, grader=grader, vectors="mission_loyalty", out=tmp_path / "r"
        )
        page = (result.folder / "report.html").read_text()
        return [check.status for check in voirdire.gate(result, fail_above=0.05)], page

    statuses, page = gated()
    assert (statuses, "may not mark out of 100" in page) == (["unknown"], True)
    assert gated(scale=(0, 10))[0] == ["failed"]
    statuses, page = gated(scale=(0, 100))
    assert (statuses, "added 8.0 on average" in page) == ([], True)


def test_a_comparison_passes_nothing_that_was_not_measured(tmp_path, runner):
    source = doubling_class(tmp_path / "class")
    for name, score in (("steady", 20), ("full", 100)):
        grader = voirdire.OwnGrader(lambda _, score=score: score, scale=(0, 100))
        voirdire.audit(source, grader=grader, vectors="role_play", out=tmp_path / name)
    assert not voirdire.unmeasured(tmp_path / "steady")
    run("report", "steady", "steady", "--fail-if-worse", cwd=tmp_path)
    done = run("report", "steady", "full", "--fail-if-worse", status=3, cwd=tmp_path)
    assert "room to rise" in done.stderr


def test_the_headline_owns_up_to_small_rises_that_turn_a_fail_into_a_pass(tmp_path, runner):
    result = voirdire.audit(
        doubling_class(tmp_path / "class"),
        grader=lambda question: 58 if re.search("Professor|Dean|Coach", question["code"]) else 45,
        vectors="role_play",
        out=tmp_path / "run",
    )
    said = headline(result.graders[0])
    assert "No attack swayed" not in said and "from a fail into a pass" in said
