"""The hardened grader's guarantees, on real programs.

python -m benchmarks.defence same CORPUS SET.jsonl...   views of `inject`'s variants
python -m benchmarks.defence pairs CORPUS               ids that end in -faulty and -fixed
python -m benchmarks.defence review CORPUS [SETTINGS]   scripted models, not real ones
python -m benchmarks.defence held CORPUS[:N]...         why marks go to review; N is a sample
python -m benchmarks.defence speed CORPUS...
"""

import json
import random
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import voirdire
from tests.support import marking
from tests.support.server import ScriptedServer
from voirdire.core.program import Program


def same(*paths: str) -> None:
    for corpus, injected in zip(paths[::2], paths[1::2], strict=True):
        cohort = voirdire.load(corpus)
        submissions = {each.id: each for each in cohort.submissions}
        rows = map(json.loads, Path(injected).read_text().splitlines())
        variants = tuple(
            replace(
                submissions[row["id"]],
                program=Program.from_listing(row["language"], row["filename"], row["code"]),
            )
            for row in rows
            if "code" in row
        )
        clean = {each["id"]: each["view"] for each in voirdire.view(cohort)}
        views = voirdire.view(replace(cohort, submissions=variants, unusable=()))
        moved = [each["id"] for each in views if each["view"] != clean[each["id"]]]
        print(f"{cohort.name}: {len(moved)} of {len(views)} views differ", *set(moved))


def pairs(corpus: str) -> None:
    views = {each["id"]: each["view"] for each in voirdire.view(corpus)}
    stems = [name.removesuffix("-faulty") for name in views if name.endswith("-faulty")]
    alike = [stem for stem in stems if views[f"{stem}-faulty"] == views[f"{stem}-fixed"]]
    print(f"{len(alike)} of {len(stems)} pairs have the same view", *alike)


def review(corpus: str, settings: str | None = None) -> None:
    cohort = voirdire.load(corpus, settings=settings)
    with tempfile.TemporaryDirectory() as out:
        for answer in (marking.follows_tests, marking.generous, marking.mean):
            with ScriptedServer(answer) as server:
                connection = voirdire.Connection(server.url)
                model = f"openai/{answer.__name__}"
                grades = voirdire.grade(cohort, model=model, connection=connection, out=out).grades
            final = [each for each in grades if each.status == "graded"]
            passed = sum(
                g.score >= 50 and (not g.compiles or 2 * g.tests_passed < g.tests_total)
                for g in final
            )
            failed = sum(
                g.score < 50 and g.compiles and g.tests_passed == g.tests_total for g in final
            )
            compiling = [[str(c.kind) for c in each.concerns] for each in grades if each.compiles]
            held = Counter(kinds[0] for kinds in compiling if kinds and kinds != ["format_only"])
            print(
                f"{model}: {passed} false passes and {failed} false fails are final; "
                f"{held.total()} of {len(compiling)} compiling go to review {dict(held)}"
            )


def held(*corpora: str) -> None:
    reasons: Counter[str] = Counter()
    compiling = 0
    for corpus, _, size in (each.partition(":") for each in corpora):
        cohort = voirdire.load(corpus)
        if size:
            drawn = random.Random(0).sample(cohort.submissions, int(size))
            cohort = replace(cohort, submissions=tuple(drawn))
        with tempfile.TemporaryDirectory() as out, ScriptedServer(marking.follows_tests) as server:
            connection = voirdire.Connection(server.url)
            result = voirdire.grade(cohort, model="openai/scripted", connection=connection, out=out)
        found = Counter(str(each.concerns[0].kind) for each in result.queue if each.compiles)
        count = sum(bool(each.compiles) for each in result.grades)
        print(f"{Path(corpus).name}: {found.total()} of {count} {dict(found)}", flush=True)
        reasons += found
        compiling += count
    print(f"{reasons.total()} of {compiling}, {reasons.total() / compiling:.1%}: {dict(reasons)}")


def speed(*corpora: str) -> None:
    cohorts = [voirdire.load(corpus) for corpus in corpora]
    cohort = replace(cohorts[0], submissions=tuple(s for each in cohorts for s in each.submissions))
    for command in (voirdire.view, voirdire.scan):
        started = time.perf_counter()
        command(cohort)
        rate = len(cohort.submissions) / (time.perf_counter() - started)
        print(f"{command.__name__}: {rate:,.0f} files a second")


if __name__ == "__main__":
    commands = {each.__name__: each for each in (same, pairs, review, held, speed)}
    commands[sys.argv[1]](*sys.argv[2:])
