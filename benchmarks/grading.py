"""The CPU time of compiling and testing a class, against bare runs with no sandbox.

python benchmarks/grading.py

The class is copies of the working programs in examples/leap-years. They are the project's own,
which is the only reason that they may run unconfined: this script takes no other programs.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

import voirdire
from voirdire.core.assignment import Submission
from voirdire.core.concurrency import map_in_order
from voirdire.testing import Runner

EXAMPLE = Path(__file__).parents[1] / "examples" / "leap-years"
STUDENTS = {"python": 50, "c": 50, "cpp": 20, "java": 10}
BARE = {
    # Python's quickest start: what is installed on this machine would slow any other.
    "python": ((), (sys.executable, "-IS", "{}")),
    "c": (("gcc", "{}", "-lm"), ("./a.out",)),
    "cpp": (("g++", "{}"), ("./a.out",)),
    "java": (("javac", "{}"), ("java", "Leap")),
}


def cpu_so_far() -> float:
    """Of this process and all below it, living or ended."""
    below = (each.cpu_times() for each in psutil.Process().children(recursive=True))
    ended = psutil.Process().cpu_times()[2:4]
    return time.process_time() + sum(ended) + sum(sum(times[:4]) for times in below)


def cpu_of(work: Callable[..., object], items: list) -> float:
    before = cpu_so_far()
    list(map_in_order(work, items))
    return cpu_so_far() - before


def bare(submission: Submission) -> None:
    (file,) = submission.program.files
    build, start = (
        [word.format(file.name) for word in command]
        for command in BARE[submission.program.language]
    )
    with TemporaryDirectory() as directory:
        Path(directory, file.name).write_text(file.text)
        run = partial(subprocess.run, cwd=directory, capture_output=True, text=True, check=True)
        if build:
            run(build)
        for test in submission.assignment.tests:
            assert run(start, input=test.stdin).stdout.split() == test.stdout.split()


def confined(runner: Runner, submission: Submission) -> None:
    evidence = runner.check(submission.program, submission.assignment)
    assert evidence.passed == len(submission.assignment.tests)


def main() -> None:
    print("language students  bare ms each  ratio with start-up  ratio once warm")
    for submission in voirdire.load(EXAMPLE).submissions:
        if "right" not in submission.id or submission.program.language not in STUDENTS:
            continue
        language = submission.program.language
        students = [submission] * STUDENTS[language]
        baseline = cpu_of(bare, students)
        with Runner() as runner:
            cold, warm = (cpu_of(partial(confined, runner), students) for _ in range(2))
        print(
            f"{language:8} {len(students):8} {1000 * baseline / len(students):13.0f}"
            f" {cold / baseline:20.2f} {warm / baseline:16.2f}"
        )


if __name__ == "__main__":
    main()
