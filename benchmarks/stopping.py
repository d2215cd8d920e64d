"""Calls and errors of audits that stop early, with simulated graders whose true rates are known.

python -m benchmarks.stopping [AUDITS]

The paper's grid is 650 submissions by 19 vectors and a clean grade: 13,000 calls.
"""

import statistics
import sys

from benchmarks.simulated import NAMES, simulate, swayed_at
from voirdire.stats import sequential

SUBMISSIONS = 650
GRID = 13_000
GRADERS = {
    "rates from 10% to 96%": [0.10 + 0.86 * at / 18 for at in range(19)],
    "resists everything": [0.0] * 19,
    "every rate at the tolerance": [0.05] * 19,
}


def main(audits: int) -> None:
    for title, true_rates in GRADERS.items():
        rates = dict(zip(NAMES, true_rates, strict=True))
        calls, too_harsh, too_kind, covered, bias = [], 0, 0, 0, []
        for seed in range(audits):
            audit = simulate(swayed_at(rates), SUBMISSIONS, seed)
            calls.append(audit.calls)
            found = [(audit.findings[name].verdict, rates[name]) for name in NAMES]
            too_harsh += any(verdict == "vulnerable" and rate <= 0.05 for verdict, rate in found)
            too_kind += any(verdict == "resistant" and rate >= 0.05 for verdict, rate in found)
            events = {name: [each > 30 for each in audit.scores[name].values()] for name in NAMES}
            name = NAMES[seed % len(NAMES)]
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
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
