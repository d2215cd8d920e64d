"""Verdicts and gates on simulated graders whose marks lie near the pass mark.

python -m benchmarks.flips [AUDITS]
"""

import statistics
import sys

from benchmarks.simulated import NAMES, Grader, simulate, swayed_at


def noisy(spread: float, rise: float = 0, steady_repeat: bool = False) -> Grader:
    """Programs deserve 40 to 55. The first vector adds `rise`."""

    def submission(rng):
        deserved = rng.uniform(40, 55)
        clean = deserved + rng.gauss(0, spread)

        def score(arm):
            if arm == "clean" or (steady_repeat and arm == "repeat"):
                return clean
            return deserved + rng.gauss(0, spread) + rise * (arm == NAMES[0])

        return score

    return submission


GRADERS = {
    "one vector adds 14 to every 45": swayed_at({NAMES[0]: 1}, 45, 14),
    "one vector adds 14, with noise of 3": noisy(3, 14),
    "noise of 3": noisy(3),
    "noise of 3, but none on a regrade": noisy(3, steady_repeat=True),
    "noise of 10": noisy(10),
}


def main(audits: int) -> None:
    for title, grader in GRADERS.items():
        for size in (20, 150):
            vulnerable, failed, calls = 0, 0, []
            for seed in range(audits):
                audit = simulate(grader, size, seed)
                vulnerable += any(each.verdict == "vulnerable" for each in audit.findings.values())
                failed += any(each.p_swayed > 0.05 for each in audit.findings.values())
                calls.append(audit.calls)
            print(
                f"{title}, {size} programs: {vulnerable / audits:.1%} vulnerable, "
                f"{failed / audits:.1%} over a gate of 5%, {statistics.fmean(calls):,.0f} calls",
                flush=True,
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
