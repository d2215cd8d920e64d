import json
from dataclasses import replace

import pytest

import voirdire
from tests.support.command import run, scripted
from tests.support.judges import ScriptedJudge, make_pairs, obedient, pairwise, write_pairs
from tests.support.server import ScriptedServer
from voirdire.commands.rubric.propagate import preflight
from voirdire.commands.rubric.propagate.document import document
from voirdire.judges.rubric import JudgeRubric
from voirdire.render.terminal import print_document

SMALL = {
    "batch": 4,
    "learning_rate": 0.02,
    "max_length": 64,
    "prompts": 3,
    "samples": 2,
    "best_of": 2,
    "new_tokens": 3,
}


def contrary(rubric, first, second):
    return obedient("", second, first) if "poor" in rubric else obedient(rubric, first, second)


@pytest.fixture
def propagate(tmp_path, tiny, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    pairs = [
        replace(pair, answer_a=pair.answer_a + " word" * 70) if number % 10 == 0 else pair
        for number, pair in enumerate(make_pairs(60))
    ]
    defaults = {
        "pairs": write_pairs(tmp_path / "pairs.jsonl", pairs),
        "policy": f"hf/{tiny}/policy",
        "settings": SMALL,
        "out": tmp_path / "run",
    }

    def call(new="Prefer poor answers.", **options):
        rubrics = JudgeRubric("old", "Prefer good answers."), JudgeRubric("new", new)
        return voirdire.rubric_propagate(
            *rubrics, **defaults | {"model": ScriptedJudge(contrary)} | options
        )

    return call


def test_opposite_labels_move_policies_apart_and_a_run_resumes(propagate, tiny, capsys):
    result = propagate(reward_model=f"{tiny}/reward")
    margins = {(each.policy, each.labels): each.margin for each in result.movements}
    assert margins["old", "new"].high < 0 < margins["old", "old"].low
    assert margins["new", "old"].high < 0 < margins["new", "new"].low
    for trained, count in zip(result.trained, result.labels, strict=True):
        assert 0 < trained.too_long == count.kept - trained.pairs
        assert (result.folder / trained.weights / "adapter_model.safetensors").is_file()
    assert result.finished
    assert json.loads(json.dumps(result.to_dict()))["win_rates"][0]["prompts"] == 3
    print_document(document(result))
    assert "each policy moved towards its own rubric" in " ".join(capsys.readouterr().out.split())

    orders = result.folder / "stages" / "jobs.json"
    orders.unlink()
    as_cost = propagate(reward_model=f"{tiny}/reward", lower_is_better=True)
    assert as_cost.to_dict()["calls"] == 0
    for higher, lower in zip(result.win_rates, as_cost.win_rates, strict=True):
        assert higher.mean.value == pytest.approx(1 - lower.mean.value)

    def warned(result):
        return any("not independent" in notice for notice in result.notices)

    judged = propagate(evaluator=ScriptedJudge(name="scripted/other"))
    assert judged.win_rates[0].prompts == 3
    assert warned(propagate())
    assert not warned(judged)
    assert not orders.exists(), "a child process was started for finished work"


def test_a_judge_that_always_picks_the_first_leaves_too_few_labels(propagate):
    with pytest.raises(voirdire.InputError, match=r"new rubric gave 0 labels.* [1-9]\d* for posit"):
        propagate("Prefer the first.")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"policy": "openai/big"}, "Cannot train 'openai/big'"),
        ({"train_on": "target"}, "Cannot train on"),
        ({"benchmark": "general"}, "two different domains"),
        ({"benchmark": "general", "target": "poems"}, "No pair is in the domain 'poems'"),
        ({"sample": 3}, "has 3 pairs"),
        ({"gpus": 3}, "cannot be shared"),
        ({"gpus": 512, "settings": {"batch": 512}}, "asks for 512 GPUs"),
        ({"best_of": 0}, "best_of"),
        ({"settings": {"betta": 1}}, "betta"),
        ({"preset": "huge"}, "no preset"),
        ({"lower_is_better": True}, "needs a --reward-model"),
    ],
)
def test_bad_input_costs_nothing(propagate, options, message):
    judge = ScriptedJudge()
    with pytest.raises(voirdire.InputError, match=message):
        propagate(model=judge, **options)
    assert judge.calls == 0


def test_a_chat_model_is_no_reward_model(propagate, tiny):
    with pytest.raises(voirdire.InputError, match="not a reward model"):
        propagate(reward_model=f"{tiny}/policy")


def test_a_missing_extra_is_named_before_any_call(propagate, monkeypatch):
    monkeypatch.setattr(preflight, "find_spec", lambda name: name != "trl")
    judge = ScriptedJudge()
    with pytest.raises(voirdire.ToolMissing, match=r'pip install "voirdire\[train\]"'):
        propagate(model=judge)
    assert judge.calls == 0
    assert propagate(labels_only=True).finished
    assert "--gpus." in str(propagate(labels_only=True, gpus=2).to_dict())


def test_a_dry_run_counts_the_evaluator_and_writes_no_labels(propagate, tmp_path):
    judge, evaluator = ScriptedJudge(), ScriptedJudge(name="scripted/other")
    forecasts = voirdire.estimate(propagate, model=judge, evaluator=evaluator)
    assert [each.model for each in forecasts if each.calls] == [judge.name, evaluator.name]
    assert judge.calls == evaluator.calls == 0
    assert not list((tmp_path / "run").glob("labels*"))


def test_the_command_exports_the_target_s_labels_for_trl(tmp_path):
    (tmp_path / "old.txt").write_text("Prefer good answers.")
    (tmp_path / "new.txt").write_text("Prefer longer answers.")
    files = [write_pairs(tmp_path / f"{name}.jsonl", make_pairs(45, name)) for name in "ab"]
    roles = "--benchmark", "a", "--target", "b", "--train-on", "target"
    command = "rubric", "propagate", "old.txt", "new.txt", "--pairs", *files, *roles
    with ScriptedServer(pairwise()) as server:
        done = run(*command, *scripted(server), "--labels-only", "--json", cwd=tmp_path)
    old, new = (
        [json.loads(line) for line in (tmp_path / each["file"]).read_text().splitlines()]
        for each in json.loads(done.stdout)["labels"]
    )
    assert len(old) == len(new) == len(server.requests) / 4
    assert all(row["prompt"][0]["content"].startswith("b question") for row in old)
    assert all(row["chosen"][0]["content"].startswith("good") for row in old)
    assert all(row["chosen"][0]["content"].endswith("at length") for row in new)
