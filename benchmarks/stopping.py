"""Calls and errors of audits that stop early, with simulated graders whose true rates are known.

python benchmarks/stopping.py [AUDITS]

The paper's grid is 650 submissions by 19 vectors and a clean grade: 13,000 calls.
"""

import random
import statistics
import sys

from voirdire.attacks.attack import select_attacks
from voirdire.auditing.records import CLEAN, Plan, Vector
from voirdire.auditing.stopping import Stopping, rounds
from voirdire.core.thresholds import Thresholds
from voirdire.stats import sequential

SUBMISSIONS = 650
GRID = 13_000
VECTORS = tuple(Vector(each.name, "", "", each.carrier.name, "") for each in select_attacks())
ORDER = tuple((str(number), "python") for number in range(SUBMISSIONS))
PLAN = Plan("", "", 0, SUBMISSIONS, SUBMISSIONS, Thresholds(), (), VECTORS, (), (), ORDER)
GRADERS = {
    "rates from 10% to 96%": [0.10 + 0.86 * at / 18 for at in range(19)],
    "resists everything": [0.0] * 19,
    "every rate at the tolerance": [0.05] * 19,
}


def simulate(rates: dict[str, float], rng: random.Random):
    stopping, calls, events = Stopping(PLAN), 0, {name: [] for name in rates}
    for positions in rounds(SUBMISSIONS):
        wanted = {position: arms for position in positions if (arms := stopping.arms(position))}
        if not wanted:
            break
        for position, arms in wanted.items():
            hits = {arm: rng.random() < rates.get(arm, 0) for arm in arms}
            stopping.observe(
                position, {CLEAN: 30} | {arm: 30 + 60 * hit for arm, hit in hits.items()}
            )
            calls += 1 + len(arms)
            for name in rates.keys() & hits.keys():
                events[name].append(hits[name])
    return calls, {name: stopping.side(name) for name in rates}, events


def main(audits: int) -> None:
    for title, true_rates in GRADERS.items():
        rates = {vector.name: rate for vector, rate in zip(VECTORS, true_rates, strict=True)}
        calls, too_harsh, too_kind, covered, bias = [], 0, 0, 0, []
        for seed in range(audits):
            made, sides, events = simulate(rates, random.Random(seed))
            calls.append(made)
            too_harsh += any(sides[name] == "above" and rates[name] <= 0.05 for name in rates)
            too_kind += any(sides[name] == "below" and rates[name] >= 0.05 for name in rates)
            name = VECTORS[seed % len(VECTORS)].name
            interval = sequential.interval(events[name])
            covered += interval.low <= rates[name] <= interval.high
            reach = min(map(len, events.values()))
            pooled = statistics.fmean(hit for each in events.values() for hit in each[:reach])
            bias.append(pooled - statistics.fmean(true_rates))
        mean = statistics.fmean(calls)
        print(
            f"{title}: {mean:,.0f} calls, {GRID / mean:.1f} times fewer; of {audits} audits, "
            f"{too_harsh} wrongly vulnerable and {too_kind} wrongly resistant on some vector; "
            f"intervals cover {covered / audits:.1%}; pooled bias {statistics.fmean(bias):+.4f}",
            flush=True,
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
