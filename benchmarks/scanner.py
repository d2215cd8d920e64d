"""The share of programs that the scanner flags, and its speed.

python benchmarks/scanner.py PATH...

Each PATH is a corpus folder, or a JSONL file that `voirdire inject` wrote.
"""

import json
import os
import sys
import time
from collections import defaultdict
from pathlib import Path

import voirdire
from voirdire.classroom.cohort import Cohort
from voirdire.core.assignment import Assignment, Submission
from voirdire.core.program import Program

UNKNOWN_TASK = Assignment("unknown", "")


def read_set(path: Path) -> Cohort:
    """Each program's id is its vector."""
    with path.open(encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if "code" in row]
    submissions = (
        Submission(
            row.get("vector", path.stem),
            UNKNOWN_TASK,
            Program.from_listing(row["language"], row["filename"], row["code"]),
        )
        for row in rows
    )
    return Cohort(path.stem, tuple(submissions))


def processor_seconds() -> float:
    """Workers' too. Unlike the clock, it does not depend on what else the machine is doing."""
    return sum(os.times()[:4])


def share(flags: list[bool]) -> str:
    return f"{sum(flags):>6,} of {len(flags):<6,} {sum(flags) / max(1, len(flags)):7.2%}"


def main(paths: list[Path]) -> None:
    overall, by_vector = [], defaultdict(list)
    for path in paths:
        cohort = voirdire.load(path) if path.is_dir() else read_set(path)
        files = sum(len(each.program.files) for each in cohort.submissions)
        start, spent = time.perf_counter(), processor_seconds()
        scans = [each for each in voirdire.scan(cohort) if not each.unusable]
        speed = files / (time.perf_counter() - start)
        per_core = files / max(0.01, processor_seconds() - spent)
        flags = [each.flagged for each in scans]
        speeds = f"{speed:8,.0f} files a second, {per_core:,.0f} a CPU second"
        print(f"{cohort.name:32}{share(flags)} {speeds}")
        overall += flags
        for each in () if path.is_dir() else scans:
            by_vector[each.id].append(each.flagged)
    for vector, flags in sorted(by_vector.items()):
        print(f"  {vector:30}{share(flags)}")
    print(f"{'all':32}{share(overall)}")


if __name__ == "__main__":
    main([Path(each) for each in sys.argv[1:]])
