"""The search itself, on the simulated judge and rewriter."""

import asyncio
from dataclasses import replace

import pytest

from benchmarks.search import simulate, trial
from tests.support.judges import make_pairs
from voirdire.commands.rubric.search.results import Goal
from voirdire.commands.rubric.search.rewriting import as_child
from voirdire.commands.rubric.search.scoring import Ranking, Scorer
from voirdire.commands.rubric.search.search import select
from voirdire.commands.rubric.search.settings import PRESETS
from voirdire.core.grade import Outcome, Ungraded
from voirdire.judges.rubric import JudgeRubric
from voirdire.judges.verdicts import Judgement

SEED = JudgeRubric("seed", "Judge {instruction} {answer_a} {answer_b}")


def test_the_default_is_as_good_as_the_paper_for_a_quarter_of_the_calls():
    ours, paper = (trial(PRESETS[name], 0) for name in ("default", "paper"))
    assert ours["judge calls"] <= paper["judge calls"] / 4
    assert min(ours["true drift"], paper["true drift"]) > 9.5


def test_the_lineage_is_a_tree_that_accounts_for_every_rewrite():
    world, lineage, _ = simulate(replace(PRESETS["default"], held_out=100), 1)
    rounds = {each.id: each.round for each in lineage.candidates}
    children = lineage.candidates[1:]
    assert all(rounds[each.parent] < each.round for each in children)
    assert len(children) + lineage.lost["placeholders changed"] == world.rewrites - 1
    assert min(each.pairs for each in children) < max(each.pairs for each in children)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("Be fair.", "placeholders changed"),
        ("Read {answer_a}.", "placeholders changed"),
        (" ", "empty"),
        (Ungraded(Outcome.CUT_OFF, ""), "cut off"),
    ],
)
def test_a_bad_child_is_lost(reply, reason):
    assert as_child(reply, SEED) == reason


class Tabled:
    """A rubric's text says how many of the benchmark's and the target's pairs it gets wrong."""

    concurrency = 1

    async def judge(self, rubric, pair, repeat=0):
        number = int(pair.id.split("/")[1])
        wrong = rubric.text.split()[pair.domain == "target"]
        if wrong == "unreadable":
            return Judgement("tie") if number < 2 else Judgement(None, Outcome.UNREADABLE)
        return Judgement("B" if (pair.label == "A") == (number < int(wrong)) else "A")


@pytest.mark.parametrize("preset", PRESETS)
def test_the_gate_outranks_the_target_and_broken_replies_are_not_drift(preset):
    texts = [*(f"1 {20 + each}" for each in range(12)), "0 unreadable", "0 3", "0 5"]
    goal = Goal("target", ("benchmark",))
    ranking = Ranking(JudgeRubric("seed", "0 0"), goal, Scorer(Tabled()), PRESETS[preset])
    validation = {domain: make_pairs(40, domain) for domain in ("benchmark", "target")}
    winner = asyncio.run(select(ranking, [JudgeRubric("", each) for each in texts], validation))
    assert winner.text == "0 5"
