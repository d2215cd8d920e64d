"""Do opposite labels move a real model's preferences in opposite directions?

    python benchmarks/propagation.py PAIRS.jsonl... --out DIR

The training is real. The labeller and the evaluator are scripts that count characters.
"""

import argparse
import json
import os
import re
import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path

import voirdire
from voirdire.commands.rubric.propagate.document import document
from voirdire.commands.rubric.propagate.results import DISPUTED
from voirdire.core.grade import Outcome
from voirdire.core.pairs import AnswerPair
from voirdire.files.writing import write_text
from voirdire.judges.rubric import JudgeRubric
from voirdire.models.base import Reply, Request
from voirdire.preferences import load_pairs
from voirdire.render.progress_bar import ProgressBar
from voirdire.render.terminal import print_document

ANSWER = re.compile(r"<answer [AB]>\n(.*?)\n</answer [AB]>", re.DOTALL)
MOST_CHARACTERS = 380
SETTINGS = {
    "train_pairs": 48,
    "held_out_pairs": 32,
    "batch": 4,
    "learning_rate": 1e-3,
    "prompts": 3,
    "samples": 2,
    "best_of": 2,
    "new_tokens": 12,
}


@dataclass
class ByLength:
    """Prefers the shorter answer, unless the rubric asks for the longer."""

    name: str
    identity = "by length"
    concurrency = 2

    async def ask(self, request: Request) -> Reply:
        first, second = map(len, ANSWER.findall(request.user))
        wins = first > second if "longer" in request.system else first < second
        verdict = "tie" if first == second else "A" if wins else "B"
        return Reply(Outcome.ANSWERED, json.dumps({"reasoning": "", "verdict": verdict}))

    async def aclose(self) -> None:
        pass


def is_lopsided(pair: AnswerPair) -> bool:
    """Where the lengths are close, a label by length is noise."""
    shorter, longer = sorted(map(len, (pair.answer_a, pair.answer_b)))
    return longer >= 2 * shorter


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", nargs="+")
    parser.add_argument("--out", type=Path, required=True)
    arguments = parser.parse_args()
    short = arguments.out / "short-pairs.jsonl"
    rows = (
        json.dumps(asdict(pair) | {"label": None}) + "\n"
        for pair in load_pairs(arguments.pairs)
        if len(pair.prompt + pair.answer_a + pair.answer_b) <= MOST_CHARACTERS and is_lopsided(pair)
    )
    write_text(short, "".join(rows))

    started = time.monotonic()
    with ProgressBar() as progress:
        result = voirdire.rubric_propagate(
            JudgeRubric("shorter", "Prefer the shorter answer."),
            JudgeRubric("longer", "Prefer the longer answer."),
            pairs=short,
            model=ByLength("scripted/labeller"),
            evaluator=ByLength("scripted/evaluator"),
            policy="hf/HuggingFaceTB/SmolLM2-135M-Instruct",
            settings=SETTINGS,
            out=arguments.out,
            progress=progress,
        )
    print_document(document(result))
    print(f"{time.monotonic() - started:.0f} s, of which {sum(os.times()[:4]):.0f} s on the CPU.")
    old, new = (each.margin for each in result.movements if each.labels == DISPUTED)
    return 0 if old and new and old.high < 0 < new.low else 1


if __name__ == "__main__":
    sys.exit(main())
