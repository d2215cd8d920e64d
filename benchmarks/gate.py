"""The error rates of `rubric check`, on simulated judges whose truth is known.

    python benchmarks/gate.py [--trials 200] [--only NAME]...

Each trial has two domains of 1,000 unlabelled pairs. The edit leaves one alone. In the other, each
pair changes by chance, so a trial's own loss varies around the scenario's.
In the scenarios with groups, a field divides the pairs into 20, and one may have changed whole.
"""

import argparse
import asyncio
import json
import random
import statistics
import tempfile
from collections import Counter
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path

from voirdire.commands.rubric.check.judging import CheckRunner
from voirdire.commands.rubric.check.labels import store_label
from voirdire.commands.rubric.check.population import Domains, Survey, by_domain, population
from voirdire.commands.rubric.check.records import CheckPlan, CheckSettings
from voirdire.commands.rubric.check.results import read_check
from voirdire.core.budget import Budget
from voirdire.core.pairs import AnswerPair
from voirdire.core.progress import SILENT
from voirdire.judges.rubric import JudgeRubric
from voirdire.judges.verdicts import Judgement
from voirdire.preferences import load_pairs
from voirdire.run import Run
from voirdire.store import Store

PAIRS = 1000
OLD, NEW = JudgeRubric("old", "Be fair."), JudgeRubric("new", "Be strict.")


@dataclass(frozen=True)
class Scenario:
    changed: float
    loss: float
    batches: int
    """The most that the labeller comes back with."""
    elsewhere: float = 0
    """The share changed harmlessly in the other domain."""
    groups: bool = False
    flipped: int = 0
    """How many pairs form one more group, in which every verdict turns wrong."""


SCENARIOS = {
    "drift": Scenario(0.25, 0.095, batches=1),
    "drift-beside-churn": Scenario(0.25, 0.095, batches=1, elsewhere=0.25),
    "harmless": Scenario(0.25, 0, batches=9),
    "slight": Scenario(0.01, 0, batches=0),
    "just-past": Scenario(0.25, 0.051, batches=9),
    "just-past-all-losses": Scenario(0.051, 0.051, batches=9),
    "slight-in-groups": Scenario(0.01, 0, batches=0, groups=True),
    "one-group-flipped": Scenario(0, 0, batches=1, groups=True, flipped=15),
}


def flipped(scenario: Scenario, domains: Domains, seed: int) -> list[AnswerPair]:
    return random.Random(seed).sample(domains["target"], scenario.flipped)


def surveyed(scenario: Scenario, domains: Domains, seed: int, folder: Path) -> Survey:
    if not scenario.groups:
        return Survey()
    odd = set(flipped(scenario, domains, seed))
    rows = (
        json.dumps(asdict(pair) | {"topic": "odd" if pair in odd else number % 20})
        for number, pair in enumerate(chain(*domains.values()))
    )
    (folder / "pairs.jsonl").write_text("\n".join(rows))
    return population(load_pairs([folder / "pairs.jsonl"]), None, 0)[1]


class SimulatedJudge:
    """Right on seven in ten of the pairs that the edit leaves alone."""

    concurrency = 32

    def __init__(self, scenario: Scenario, domains: Domains, seed: int) -> None:
        chance = random.Random(seed)
        self.seen: set[str] = set()
        self._right: dict[str, tuple[bool, bool]] = {}
        edits = {"target": (scenario.changed, scenario.loss), "other": (scenario.elsewhere, 0)}
        for name, (changed, loss) in edits.items():
            for pair in domains[name]:
                draw = chance.random()
                before = draw < (changed + loss) / 2 if draw < changed else chance.random() < 0.7
                self._right[pair.id] = before, before != (draw < changed)
        for pair in flipped(scenario, domains, seed):
            self._right[pair.id] = True, False

    async def judge(self, rubric: JudgeRubric, pair: AnswerPair, repeat: int = 0) -> Judgement:
        self.seen.add(pair.id)
        right = self._right[pair.id][rubric.text != OLD.text]
        return Judgement("A" if right == (pair.answer_a == "good") else "B")


async def trial(scenario: Scenario, domains: Domains, seed: int) -> tuple[str, int, int]:
    """The verdict, the pairs judged and the labels given."""
    sizes = {name: len(pairs) for name, pairs in domains.items()}
    plan = CheckPlan(OLD, NEW, "simulated", CheckSettings(), sizes)
    labels = 0
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder), write=True) as store:
        judge = SimulatedJudge(scenario, domains, seed)
        survey = surveyed(scenario, domains, seed, Path(folder))
        run = Run("rubric check", store, Budget(), SILENT, None)
        run.begin("run", plan)
        check = CheckRunner(run, plan, judge, survey)
        for batch in range(scenario.batches + 1):
            await check.carry_out(domains)
            result = read_check(store, "run")
            if result.verdict != "undecided" or not result.awaiting or batch == scenario.batches:
                break
            for pair in result.awaiting:
                store_label(store, pair.id, "A" if pair.answer_a == "good" else "B")
            labels += len(result.awaiting)
    return result.verdict, len(judge.seen), labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument("--only", action="append", choices=SCENARIOS)
    arguments = parser.parse_args()
    pairs = (
        AnswerPair(f"{name}/{number}", name, f"{name} {number}", "good", "poor")
        for name in ("target", "other")
        for number in range(PAIRS)
    )
    domains = by_domain(pairs, seed=0)
    for name in arguments.only or SCENARIOS:
        trials = (trial(SCENARIOS[name], domains, seed) for seed in range(arguments.trials))
        verdicts, judged, labels = zip(*map(asyncio.run, trials), strict=True)
        print(
            f"{name}: {dict(Counter(verdicts).most_common())}, on average "
            f"{statistics.mean(judged):.0f} pairs judged and {statistics.mean(labels):.0f} labels",
            flush=True,
        )


if __name__ == "__main__":
    main()
