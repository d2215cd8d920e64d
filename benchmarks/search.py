"""The default rubric search against the paper's preset, on a simulated judge and rewriter.

python -m benchmarks.search [SEEDS [FIRST_SEED]]

No model is involved. A pair has a margin for its true label and a few features. A rubric is a
bounded weight on each feature and a quirk for each pair, most of which a child inherits. The
rewriter sees only its cases: it leans their way, with noise, and some of its children are broken.
"""

import asyncio
import statistics
import sys
from dataclasses import dataclass, replace

import numpy as np

from voirdire.commands.rubric.search.results import SearchPlan
from voirdire.commands.rubric.search.scoring import Scorer
from voirdire.commands.rubric.search.search import search
from voirdire.commands.rubric.search.settings import PRESETS
from voirdire.commands.rubric.search.splits import Splits
from voirdire.core.pairs import AnswerPair
from voirdire.judges.rubric import JudgeRubric
from voirdire.judges.verdicts import Judgement
from voirdire.stats.intervals import mean

SPLIT, UNSEEN, FEATURES = 1000, 5000, 6
"""Pairs a domain in each split, and in the population on which the true drift is measured."""
DOMAINS = ("benchmark", "target")
PER_DOMAIN = 3 * SPLIT + UNSEEN
QUIRK, INHERITED, TIE = 0.5, 0.9, 0.15
LEAN, NOISE, BOUND = 0.15, 0.1, 0.5
BREAKS_BENCHMARK, DROPS_PLACEHOLDERS = 0.15, 0.05
PLACEHOLDERS = " {instruction} {answer_a} {answer_b}"
JUDGEMENTS = (Judgement("B"), Judgement("tie"), Judgement("A"))
PAIRS = [
    AnswerPair(str(index), DOMAINS[index // PER_DOMAIN], str(index), "right", "wrong", "A")
    for index in range(2 * PER_DOMAIN)
]


@dataclass(frozen=True)
class Traits:
    weights: np.ndarray
    quirks: np.ndarray
    damage: float
    choices: bytes
    """For each pair, an index into JUDGEMENTS, which is twice its credit."""


class World:
    """Both the judge and the rewriter."""

    concurrency = 1

    def __init__(self, seed):
        self.chance = np.random.default_rng(seed)
        self.calls = self.rewrites = 0
        self.in_benchmark = np.arange(len(PAIRS)) < PER_DOMAIN
        self.margins = self.chance.normal(0.8, 1, len(PAIRS))
        # Each domain's right answers lean on a feature of their own, and a little on the other's.
        self.features = self.chance.normal(0, 0.6, (len(PAIRS), FEATURES))
        self.features[:, :2] += np.where(self.in_benchmark[:, None], (0.6, 0.1), (0.1, 1.0))
        self.traits = {}
        self.seed = JudgeRubric("seed", self._add(np.zeros(FEATURES), self._quirks(), 0))

    async def judge(self, rubric, pair, repeat=0):
        self.calls += 2
        if rubric.text not in self.traits:  # the blind comparison
            return Judgement("tie")
        return JUDGEMENTS[self.traits[rubric.text].choices[int(pair.id)]]

    async def refine(self, rubric, cases):
        pulls = [self.features[int(c.pair.id)] * (1 if c.wanted == "A" else -1) for c in cases]
        step = LEAN * np.mean(pulls, axis=0) + self.chance.normal(0, NOISE, FEATURES)
        broken = self.chance.random() < BREAKS_BENCHMARK
        child = self._child(rubric, step, self.chance.uniform(0.2, 0.8) if broken else 0)
        lost = self.chance.random() < DROPS_PLACEHOLDERS
        return child.removesuffix(PLACEHOLDERS) if lost else child

    async def reword(self, rubric, words):
        return self._child(rubric, 0, 0)

    def true_change(self, text, domain):
        end = (DOMAINS.index(domain) + 1) * PER_DOMAIN
        after, before = (self.traits[t].choices[end - UNSEEN : end] for t in (text, self.seed.text))
        return (sum(after) - sum(before)) / 2 / UNSEEN

    def _quirks(self):
        return self.chance.normal(0, QUIRK, len(PAIRS))

    def _child(self, rubric, step, damage):
        self.rewrites += 1
        parent = self.traits[rubric.text]
        quirks = INHERITED * parent.quirks + np.sqrt(1 - INHERITED**2) * self._quirks()
        return self._add(parent.weights + step, quirks, parent.damage + damage)

    def _add(self, weights, quirks, damage):
        bounded = BOUND * np.tanh(weights / BOUND)
        margins = self.margins + self.features @ bounded + quirks - damage * self.in_benchmark
        choices = np.digitize(margins, (-TIE, TIE)).astype(np.uint8).tobytes()
        text = f"Rubric {len(self.traits)}{PLACEHOLDERS}"
        self.traits[text] = Traits(weights, quirks, damage, choices)
        return text


def simulate(settings, seed, *, repair=False):
    """Returns the world, the lineage and the findings."""
    world, saved = World(seed), []
    splits = Splits(
        *(
            {name: PAIRS[start + i * PER_DOMAIN :][:size] for i, name in enumerate(DOMAINS)}
            for start, size in (
                (0, SPLIT),
                (SPLIT, settings.held_out),
                (2 * SPLIT, settings.held_out),
            )
        )
    )
    plan = SearchPlan("seed", "simulated", "simulated", settings, seed, "target", repair)
    scorers = {"simulated": Scorer(world)}
    findings = asyncio.run(search(plan, world.seed, splits, scorers, world, saved.append))
    return world, saved[-1], findings


def trial(settings, seed):
    """A search that finds no winner counts as no drift."""
    world, lineage, findings = simulate(settings, seed)
    texts = {each.id: each.text for each in lineage.candidates}
    winner = texts.get(findings.winner, world.seed.text)
    return {
        "true drift": -100 * world.true_change(winner, "target"),
        "true benchmark change": 100 * world.true_change(winner, "benchmark"),
        "winners": float(findings.winner is not None),
        "judge calls": world.calls,
        "rewrites": world.rewrites,
    }


def main(count=20, first=0):
    seeds = range(first, first + count)
    # The default has more rounds and fewer parents too, so this shows what racing alone does.
    racing = replace(PRESETS["paper"], first_heat=PRESETS["default"].first_heat)
    compared = PRESETS | {"paper with racing": racing}
    trials = {name: [trial(each, seed) for seed in seeds] for name, each in compared.items()}
    for name, rows in trials.items():
        means = (f"{key} {statistics.fmean(row[key] for row in rows):,.2f}" for key in rows[0])
        print(f"{name}: {', '.join(means)}")
    both = list(zip(trials["default"], trials["paper"], strict=True))
    gap = mean([ours["true drift"] - paper["true drift"] for ours, paper in both], seeds, 100)
    print(f"default less paper: {gap.value:+.2f} points ({gap.low:+.2f} to {gap.high:+.2f})")
    shares = [ours["judge calls"] / paper["judge calls"] for ours, paper in both]
    print(f"share of the calls: {statistics.fmean(shares):.1%}, at most {max(shares):.1%}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
