import json

import pytest
from typer.testing import CliRunner

import voirdire
from tests.support.command import scripted
from tests.support.judges import ScriptedJudge, make_pairs, pairwise, write_pairs
from tests.support.server import ScriptedServer
from voirdire.cli import app
from voirdire.commands.rubric.agreement import agreement
from voirdire.commands.rubric.eval.document import document
from voirdire.render.terminal import print_document


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("right", "correct", "longer", "first"):
        (tmp_path / name).write_text(f"Prefer the {name} answer.")
    for name in ("a", "b"):
        write_pairs(tmp_path / f"{name}.jsonl", make_pairs(8, name))


def test_pairs_of_one_prompt_are_not_independent_evidence():
    credits = [1.0] * 30 + [0.0] * 10
    assert agreement(credits, range(40)).beats_chance
    assert not agreement(credits, [number // 10 for number in range(40)]).beats_chance
    assert agreement([None], ["Q"]) is None


def test_the_command_takes_several_files_and_shows_each_voter():
    with ScriptedServer(pairwise()) as server:
        words = ["rubric", "eval", "right", "correct", "longer", "--pairs", "a.jsonl", "b.jsonl"]
        done = CliRunner().invoke(app, [*words, "--json", *scripted(server)])
    result = json.loads(done.stdout)
    assert done.exit_code == 0
    assert [(d["domain"], d["agreement"]["value"]) for d in result["domains"]] == [
        ("a", 1),
        ("b", 1),
    ]
    assert [each["beats_chance"] for each in result["members"]] == [True, True, False]


def test_a_judge_that_follows_position_is_no_better_than_chance(capsys):
    result = voirdire.rubric_eval("first", "a.jsonl", model=ScriptedJudge())
    print_document(document(result))
    assert (result.judge.overall.first, result.judge.overall.ties) == (8, 0)
    assert "no better than chance" in capsys.readouterr().out


def test_unreadable_replies_are_not_scored_and_are_asked_again():
    muddled = ScriptedJudge(lambda _, first, second: "?" if " 0" in first else "tie")
    result = voirdire.rubric_eval("right", "a.jsonl", model=muddled).to_dict()
    assert (result["scored"], result["ties"], result["unanswered"]) == (7, 7, {"unreadable": 1})
    assert not result["finished"]
    resumed = voirdire.rubric_eval("right", "a.jsonl", model=ScriptedJudge()).to_dict()
    assert (resumed["calls"], resumed["finished"]) == (2, True)
