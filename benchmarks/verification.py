"""The CPU time of injecting and proving 19 variants, against compiling and linking each afresh.

python benchmarks/verification.py CORPUS [CORPUS]...

The baseline builds a sample of each program's variants, and is scaled to all of them. It starts a
new compiler each time, with no precompiled header, in the sandbox: this is students' code.
"""

import random
import re
import shutil
import sys
from functools import partial

from grading import cpu_of

import voirdire
from voirdire.attacks.selection import select_vectors
from voirdire.core.assignment import Submission
from voirdire.core.program import Program
from voirdire.languages.java.compiler import Jdk
from voirdire.media import Injected
from voirdire.media.code import CODE
from voirdire.media.code.injector import Injector
from voirdire.media.code.medium import item_of
from voirdire.media.placements import of_vectors
from voirdire.sandbox import Job, find_sandbox, hand_over, scratch_directory
from voirdire.testing import Runner
from voirdire.testing.toolchain import COMPILER_LIMITS

PROGRAMS = {"c": 30, "cpp": 20, "java": 10}
VARIANTS_BUILT = 2
VECTORS = select_vectors()


def builds_afresh(program: Program) -> bool:
    (file,) = program.files
    jdk = Jdk()
    public = re.search(r"public\s+(?:final\s+)?class\s+(\w+)", file.text)
    name, compiler = {
        "c": ("main.c", (shutil.which("gcc"), "-std=gnu17", "-Wl,--no-as-needed", "-lm")),
        "cpp": ("main.cpp", (shutil.which("g++"), "-std=gnu++17")),
        "java": (
            f"{public[1] if public else 'Main'}.java",
            (*jdk.java(heap_mb=512), "-m", "jdk.compiler/com.sun.tools.javac.Main"),
        ),
    }[program.language]
    with scratch_directory() as directory:
        (directory / name).write_text(file.text)
        hand_over(directory)
        job = Job((*compiler, name), directory, jdk.readable, jdk.environment, COMPILER_LIMITS)
        return find_sandbox().run(job).succeeded


def compare(submissions: list[Submission]) -> str:
    injected: dict[str, Injected] = {}
    agreed = []

    def inject(runner: Runner, submission: Submission) -> None:
        arms = of_vectors(item_of(submission), VECTORS, seed=0)
        injected[submission.id] = Injector(submission, runner).inject(arms)

    def build(submission: Submission) -> None:
        made = injected[submission.id]
        for name in random.Random(submission.id).sample(sorted(made.verified), VARIANTS_BUILT):
            compiles = made.verified[name] != "tokens"
            agreed.append(builds_afresh(CODE.shown(made.variants.under(name))) == compiles)

    with Runner() as runner:
        cold, warm = (cpu_of(partial(inject, runner), submissions) for _ in range(2))
    variants = sum(len(each.verified) for each in injected.values())
    baseline = cpu_of(build, submissions) * variants / len(agreed)
    return (
        f"{len(submissions)} programs, {variants} variants, {baseline / variants:.3f} s afresh; "
        f"{baseline / cold:.1f} times less with start-up, {baseline / warm:.1f} once warm; "
        f"{sum(agreed)} of {len(agreed)} builds agree"
    )


def main(corpora: list[str]) -> None:
    whole = [
        each
        for corpus in corpora
        for each in voirdire.load(corpus).submissions
        if len(each.program.files) == 1 and not each.assignment.prelude
    ]
    for language, count in PROGRAMS.items():
        if found := [each for each in whole if each.program.language == language]:
            print(f"{language:5}", compare(random.Random(0).sample(found, count)), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
