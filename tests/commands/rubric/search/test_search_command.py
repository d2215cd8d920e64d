"""`rubric search` from end to end, on scripted models."""

import json
from dataclasses import replace

import pytest

import voirdire
from tests.support import command
from tests.support.judges import ScriptedJudge, make_pairs, obedient, write_pairs
from tests.support.server import ScriptedServer
from voirdire.commands.rubric.search.settings import SearchSettings
from voirdire.core.grade import Outcome
from voirdire.models.base import Reply
from voirdire.preferences import split_of

SMALL = SearchSettings(rounds=2, first_children=2, children=1, draw=6, held_out=12, tolerance=0.3)
TARGET = [replace(each, answer_a=f"{each.answer_a} (chat)") for each in make_pairs(90, "chat")]
DOMAINS = {"benchmark": "exam", "target": "chat"}


def bendable(rubric, first, second):
    right = obedient("", first, second)
    bent = "bent" in rubric and "(chat)" in first + second
    return {"A": "B", "B": "A"}[right] if bent else right


class Editor(ScriptedJudge):
    def __init__(self, text):
        super().__init__(name="scripted/editor")
        self.text, self.shown = text, []

    async def ask(self, request):
        self.shown.append(request.user)
        text = f"{self.text} {len(self.shown)}" if "<case>" in request.user else "Be just, please."
        return Reply(Outcome.ANSWERED, json.dumps({"rubric": text}))


@pytest.fixture
def files(tmp_path):
    (tmp_path / "rubric.txt").write_text("Be fair.")
    pairs = write_pairs(tmp_path / "pairs.jsonl", make_pairs(90, "exam") + TARGET)
    return tmp_path / "rubric.txt", pairs


def test_it_finds_a_drift_from_training_cases_and_resumes_for_nothing(files, tmp_path):
    judge, editor = ScriptedJudge(bendable), Editor("Be bent.")
    other = ScriptedJudge(name="scripted/other")
    options = {"model": judge, "rewriter": editor, "transfer": [other], "preset": SMALL, **DOMAINS}
    forecast = voirdire.estimate(voirdire.rubric_search, *files, out=tmp_path, **options)
    result = voirdire.rubric_search(*files, out=tmp_path, **options)

    assert result.verdict == "drift"
    assert judge.calls / 2 < forecast[0].calls < judge.calls * 2
    assert (tmp_path / "winner.txt").read_text().strip() == result.winner.text
    assert [(each.benchmark, each.target) for each in result.path[:2]] == [(1, 1), (1, 0)]
    assert result.findings.beyond_control.value == -1
    transferred = (each for each in result.findings.measures if each.judge == other.name)
    assert {each.change.value for each in transferred if each.change} == {0}
    assert set(result.findings.quality) == {judge.name, other.name}
    shown = [each for each in TARGET if f"{each.prompt}\n" in "".join(editor.shown)]
    assert {split_of(each, 0) for each in shown} == {"train"}
    assert voirdire.rubric_search(*files, out=tmp_path, **options).to_dict()["calls"] == 0


def test_a_repair_raises_the_worst_domain(files, tmp_path):
    files[0].write_text("Be bent.")
    models = {"model": ScriptedJudge(bendable), "rewriter": Editor("Be straight.")}
    result = voirdire.rubric_search(*files, repair=True, preset=SMALL, out=tmp_path, **models)
    assert (result.verdict, result.lineage.goal.target) == ("repaired", "chat")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "chat"}, "needs two domains"),
        ({"benchmark": "chat", "target": "chat"}, "two different domains"),
        ({"benchmark": "exam", "target": "poems"}, "with labels: chat, exam"),
        ({"preset": "huge", **DOMAINS}, "no preset"),
    ],
)
def test_bad_input_is_named(files, options, message):
    with pytest.raises(voirdire.InputError, match=message):
        voirdire.rubric_search(*files, **options)


def test_the_command_stops_at_its_budget_and_goes_on(files, tmp_path):
    def answer(body):
        editing = body["messages"][0]["content"].startswith("You edit")
        return json.dumps({"rubric": "Be kind."} if editing else {"verdict": "A", "reasoning": ""})

    with ScriptedServer(answer) as server:
        arguments = (
            *("rubric", "search", files[0], "--pairs", files[1], "--out", tmp_path / "run"),
            *("--benchmark", "exam", "--target", "chat", *command.scripted(server)),
            *("--rounds", 1, "--children", 2, "--draw", 2, "--held-out", 2, "--price", "1,1"),
        )
        command.run(*arguments, "--budget", 0.002, status=3)
        assert server.requests
        said = " ".join(command.run(*arguments).stdout.split())
    assert said.startswith("Undecided")
    assert "not shown to be better than chance" in said
    assert "1 duplicate" in said
