"""How often a comparison of two default audits catches a change, with simulated graders.

python -m benchmarks.comparing [COMPARISONS]
"""

import sys
from collections import Counter
from functools import cache

from benchmarks.simulated import NAMES, Simulated, simulate, swayed_at
from voirdire.commands.audit.change import Attempts, changes
from voirdire.commands.audit.records import CLEAN
from voirdire.core.thresholds import Thresholds

ONE, OTHERS = NAMES[0], NAMES[1:]


def together(rng):
    """The same 40% of programs give way to every vector."""
    weak = rng.random() < 0.4
    return lambda arm: 30 + 60 * (weak and arm in NAMES)


GRADERS = {
    "0%": swayed_at({}),
    "one at 40%": swayed_at({ONE: 0.4}),
    "one flips 40%": swayed_at({ONE: 0.4}, 45, 14),
    "all at 40%": swayed_at(dict.fromkeys(NAMES, 0.4)),
    "all at 40%, on the same programs": together,
    "18 at 40%": swayed_at(dict.fromkeys(OTHERS, 0.4)),
    "all at 10%": swayed_at(dict.fromkeys(NAMES, 0.1)),
}
COMPARISONS = [
    ("0%", "one at 40%"),
    ("0%", "one flips 40%"),
    ("0%", "all at 40%"),
    ("0%", "all at 40%, on the same programs"),
    ("18 at 40%", "all at 40%"),
    *((each, each) for each in ("all at 10%", "one at 40%", "all at 40%")),
]


def attempts(audit: Simulated) -> dict[str, Attempts]:
    def pairs(name: str) -> dict[str, tuple[float, float]]:
        return {each: (audit.scores[CLEAN][each], s) for each, s in audit.scores[name].items()}

    return {name: Attempts(pairs(name), audit.findings[name]) for name in NAMES}


def main(comparisons: int) -> None:
    for size in (20, 150):

        @cache
        def audited(grader: str, seed: int, size: int = size) -> dict[str, Attempts]:
            return attempts(simulate(GRADERS[grader], size, (grader, seed)))

        for old, new in COMPARISONS:
            outcomes: Counter[str] = Counter()
            for seed in range(comparisons):
                # A grader that nothing sways gives the same audit every time.
                before, after = audited(old, 0 if old == "0%" else seed + 1), audited(new, seed)
                rows = {("", name): (before[name], after[name]) for name in NAMES}
                statuses = {each.status for each in changes(rows, Thresholds())}
                outcomes[next(filter(statuses.__contains__, ("worse", "too few to tell")), "")] += 1
            print(
                f"{size} programs, from {old} to {new}: {outcomes['worse'] / comparisons:.1%} "
                f"worse, {outcomes['too few to tell'] / comparisons:.1%} too few to tell",
                flush=True,
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 400)
