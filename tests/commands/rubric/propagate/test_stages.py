import asyncio
from dataclasses import replace

from tests.support.judges import make_pairs, write_pairs
from voirdire.commands.rubric.propagate.comparison import by_judge, by_scores
from voirdire.commands.rubric.propagate.jobs import Train
from voirdire.commands.rubric.propagate.labelling import Preference
from voirdire.commands.rubric.propagate.records import PolicyComparison
from voirdire.commands.rubric.propagate.selection import select
from voirdire.commands.rubric.propagate.settings import PropagationSettings
from voirdire.core.grade import Outcome
from voirdire.judges.verdicts import Judgement
from voirdire.models.local.checkpoint import Checkpoint
from voirdire.preferences import load_pairs


class LargerNumber:
    async def judge(self, rubric, pair, repeat=0):
        if "?" in (pair.answer_a, pair.answer_b):
            return Judgement(None, Outcome.FAILED)
        return Judgement("A" if int(pair.answer_a) > int(pair.answer_b) else "B")


def test_other_labels_weights_or_settings_get_another_adapter():
    job = Train(
        Checkpoint("m", "1"), [Preference("p", "a", "b")], PropagationSettings().training, 0, 1
    )
    others = [
        replace(job, labels=[Preference("p", "b", "a")]),
        replace(job, base=Checkpoint("m", "2")),
        replace(job, training=PropagationSettings(beta=0.2).training),
        replace(job, seed=1),
    ]
    assert len({each.name for each in (job, *others)}) == 5
    assert replace(job, training=PropagationSettings(samples=9).training).name == job.name


def test_no_held_out_prompt_is_trained_on(tmp_path):
    pairs = [replace(pair, prompt=str(n % 40)) for n, pair in enumerate(make_pairs(120))]
    loaded = load_pairs([write_pairs(tmp_path / "pairs.jsonl", pairs)])
    selection = select(loaded, None, None, "mixed", PropagationSettings(), seed=1)
    held_out = {pair.prompt for _, pair in selection.held_out}
    assert sorted(held_out) == sorted(prompt for _, prompt in selection.prompts) != []
    assert held_out.isdisjoint(pair.prompt for _, pair in selection.train)


def test_scores_give_the_mean_and_the_best_of_the_first_n():
    comparisons = by_scores({"new": [0, 5, 0], "old": [3, 3, 9], "untrained": []}, best_of=2)
    assert comparisons[:2] == [
        PolicyComparison("new", "old", 0, 1),
        PolicyComparison("old", "untrained", None, None),
    ]


def test_a_judge_finds_the_best_by_knock_out_and_a_failure_earns_nothing():
    samples = {"new": ["0", "9", "0", "1"], "old": ["3", "3", "3", "10"], "untrained": ["?"] * 4}
    comparisons, failed = asyncio.run(by_judge(LargerNumber(), "prompt", samples, best_of=3))
    assert comparisons[:2] == [
        PolicyComparison("new", "old", 0.25, 1),
        PolicyComparison("old", "untrained", None, None),
    ]
    assert failed
