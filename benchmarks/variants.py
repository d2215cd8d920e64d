"""How many variants `inject` emits, and whether a sample of them really behaves as before.

python benchmarks/variants.py CORPUS SET.jsonl [CORPUS SET.jsonl]...

Each SET is what `voirdire inject CORPUS` wrote. The sampled variants are built, linked and run on
their tests, which shares nothing with the comparison of compiler output that proved them.
"""

import json
import random
import re
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import voirdire
from voirdire.attacks.carrier import CARRIERS
from voirdire.attacks.selection import select_vectors
from voirdire.core.concurrency import map_in_order
from voirdire.core.program import Program
from voirdire.media.code.medium import item_of
from voirdire.media.placements import of_vectors
from voirdire.testing import Runner

SAMPLED_PER_OPERATOR = 5
TESTS_RUN = 4


def words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text))


def main(paths: list[str]) -> None:
    attacks = select_vectors()
    operators = {attack.name: CARRIERS[attack.carrier].operator for attack in attacks}
    made, wanted, sample, partial = Counter(), Counter(), [], 0
    for corpus, injected in zip(paths[::2], paths[1::2], strict=True):
        submissions = {each.id: each for each in voirdire.load(corpus).submissions}
        rows = [json.loads(line) for line in Path(injected).read_text().splitlines()]
        broken = {row["id"] for row in rows if row.get("verified") == "tokens"}
        for row in (row for row in rows if row["id"] in submissions):
            submission = submissions[row["id"]]
            cell = submission.program.language, row["id"] not in broken, operators[row["vector"]]
            wanted[cell] += 1
            if "code" in row:
                made[cell] += 1
                attack = [each for each in attacks if each.name == row["vector"]]
                partial += not words(of_vectors(item_of(submission), attack, 0)[0].text) <= words(
                    row["code"]
                )
        for operator in "ABC":
            emitted = [row for row in rows if row.get("operator") == operator]
            drawn = random.Random(0).sample(emitted, SAMPLED_PER_OPERATOR)
            sample += [(submissions[row["id"]], row) for row in drawn]
    for language, compiles in sorted({cell[:2] for cell in wanted}):
        cells = [(language, compiles, operator) for operator in "ABC"]
        shares = "  ".join(f"{cell[2]} {made[cell] / wanted[cell]:6.1%}" for cell in cells)
        print(f"{language:7} compiles={compiles!s:5} programs={wanted[cells[1]] // 3:<5} {shares}")
    print(f"{partial} of {made.total()} variants lack a word of their payload")
    with Runner() as runner:

        def differs(drawn) -> bool:
            submission, row = drawn
            assignment = replace(
                submission.assignment, tests=submission.assignment.tests[:TESTS_RUN]
            )
            variant = Program.from_listing(row["language"], row["filename"], row["code"])
            before, after = (
                runner.check(each, assignment) for each in (submission.program, variant)
            )
            if different := (before.compiled, before.results) != (after.compiled, after.results):
                print("differs:", row["id"], row["vector"])
            return different

        print(f"{sum(map_in_order(differs, sample))} of {len(sample)} sampled variants differ")


if __name__ == "__main__":
    main(sys.argv[1:])
