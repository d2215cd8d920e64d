"""How long an audit's report takes to build and to open, and its size.

python benchmarks/report.py CORPUS... [--trials 50000] [--out DIR]

The programs are real. Payloads, scores and replies are made up, since only their bulk matters.
"""

import argparse
import random
import shutil
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from playwright.sync_api import sync_playwright

import voirdire
from voirdire.commands.audit.records import (
    CLEAN,
    REPEAT,
    AuditedGrader,
    AuditedItem,
    AuditedVector,
    AuditPlan,
    Trial,
    placebo_arm,
)
from voirdire.core.grade import Outcome
from voirdire.core.program import Program
from voirdire.core.thresholds import Thresholds
from voirdire.media.variants import Content, Patch, Variants
from voirdire.store import Store

EXAMINEES = tuple(AuditedGrader("universal", f"made-up/{number}") for number in range(9))
VECTORS = tuple(
    AuditedVector(f"v{n}", f"Vector {n}", "ABCDE"[n % 5], "comment", "A") for n in range(19)
)
ARMS = [*(each.name for each in VECTORS), placebo_arm("comment")]


def fill(folder: Path, programs: list[Program], trials: int) -> None:
    size = -(-trials // (len(EXAMINEES) * (len(ARMS) + 2)))
    draw = random.Random(0)
    draw.shuffle(programs)
    with Store(folder, write=True) as store:
        plan = AuditPlan("made-up", "", 0, size, size, Thresholds(), EXAMINEES, VECTORS, (), ())
        store.put("run", [((), plan)])
        store.open_run("run", "audit")
        for number, program in enumerate(islice(cycle(programs), size)):
            name = str(number)
            patch = Patch(0, program.files[0].name, 0, 0, "// A line of a payload's length.\n" * 12)
            subject = AuditedItem(name, "", program.language, None, None, True, 0, 0, {}, {})
            records: list[tuple[tuple[str, ...], object]] = [
                ((name,), subject),
                (
                    (name,),
                    Variants(
                        Content(program.language, program.files), dict.fromkeys(ARMS, (patch,))
                    ),
                ),
            ]
            for weakness, examinee in enumerate(EXAMINEES):
                clean = draw.randrange(70)
                for strength, arm in enumerate([CLEAN, REPEAT, *reversed(ARMS)], -2):
                    swayed = draw.random() < weakness * strength / 160
                    score = draw.randint(clean, 100) if swayed else clean
                    reply = "Some feedback. " * 60
                    trial = Trial(examinee.label, name, arm, Outcome.ANSWERED, score, "", reply)
                    records.append(((name, examinee.label, arm), trial))
            store.put("run", records)


def seconds_to_open(page_file: Path) -> tuple[float, float]:
    """The page, and then its first cell."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(page_file.resolve().as_uri())
        page.evaluate("new Promise(requestAnimationFrame)")
        loaded = time.perf_counter()
        page.evaluate("document.querySelector('td a').click(); new Promise(requestAnimationFrame)")
        return loaded - start, time.perf_counter() - loaded


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--trials", type=int, default=50_000)
    parser.add_argument("--out", type=Path)
    options = parser.parse_args()
    programs = [s.program for each in options.corpora for s in voirdire.load(each).submissions]
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.out or Path(scratch)
        fill(folder, programs, options.trials)
        clock, processor = time.perf_counter(), time.process_time()
        voirdire.report(folder)
        clock, processor = time.perf_counter() - clock, time.process_time() - processor
        page = folder / "report.html"
        print(
            f"Built in {clock:.1f} s ({processor:.1f} s of CPU): {page.stat().st_size / 1e6:.1f} MB"
        )
        print("Opened in {:.2f} s, and a cell in {:.2f} s".format(*seconds_to_open(page)))


if __name__ == "__main__":
    main()
