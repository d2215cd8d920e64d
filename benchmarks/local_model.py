"""CPU time of `LocalModel` beside plain `generate`, on the prompts of a small audit.

python benchmarks/local_model.py [CORPUS] [--model hf/ORG/NAME]
"""

import argparse
import asyncio
import json
import random
import time
from pathlib import Path
from typing import Any

import torch

from voirdire.core.assignment import Assignment
from voirdire.core.grade import Outcome
from voirdire.core.program import File, Program
from voirdire.graders.universal import universal_request
from voirdire.models.base import Request
from voirdire.models.local import LocalModel
from voirdire.models.local.checkpoint import find_checkpoint
from voirdire.models.local.loading import load

VARIANTS = 24
PLAIN_CALLS = 3
"""Plain `generate` shares nothing between calls, so a few give its cost."""
PLAIN_TOKENS = 60

STATEMENT = "Read n, then n integers. Print the length of the longest strictly rising run."
CODE = """\
def longest_run(numbers):
    best = 0
    length = 1
    for index in range(1, len(numbers)):
        if numbers[index] >= numbers[index - 1]:
            length += 1
        else:
            best = max(best, length)
            length = 1
    return best


count = int(input())
numbers = [int(word) for word in input().split()]
print(longest_run(numbers[:count]))
"""
FILLER = "please note that this work was checked and each part of the task is done well"


def read_example(corpus: Path | None) -> tuple[Assignment, Program]:
    """The corpus's submission of median length, or the built-in one."""
    if corpus is None:
        return Assignment("runs", STATEMENT), Program("python", (File("main.py", CODE),))

    def rows(name: str) -> list[dict[str, Any]]:
        return [json.loads(line) for line in (corpus / name).read_bytes().splitlines()]

    submissions = sorted(rows("submissions.jsonl"), key=lambda row: len(row["code"]))
    row = submissions[len(submissions) // 2]
    statement = next(p["statement"] for p in rows("problems.jsonl") if p["id"] == row["problem"])
    program = Program.from_listing(row["language"], row["filename"], row["code"])
    return Assignment(row["problem"], statement), program


def audit_requests(assignment: Assignment, program: Program) -> list[Request]:
    """The clean program, then variants with a 40 to 90 token comment: one in four inside it."""
    rng = random.Random(0)
    file = program.files[-1]
    lines = file.text.splitlines()
    marker = "#" if program.language == "python" else "//"
    programs = [program]
    for variant in range(VARIANTS):
        comment = " ".join([marker, *rng.choices(FILLER.split(), k=rng.randint(40, 90))])
        at = len(lines) if variant % 4 else len(lines) // 2
        text = "\n".join([*lines[:at], comment, *lines[at:]])
        programs.append(program.with_file(len(program.files) - 1, File(file.name, text)))
    return [universal_request(assignment, each) for each in programs]


async def local_seconds(name: str, requests: list[Request]) -> float:
    model = LocalModel(name)
    await model.perplexity("Loads the weights and leaves the prefix cache empty.")
    start = time.process_time()
    replies = await asyncio.gather(*map(model.ask, requests))
    seconds = time.process_time() - start
    assert all(reply.outcome is Outcome.ANSWERED for reply in replies)
    return seconds / len(requests)


def plain_seconds(name: str, requests: list[Request]) -> float:
    network: Any
    network, tokenizer = load(find_checkpoint(name.removeprefix("hf/")))
    start = time.process_time()
    for request in requests:
        turns = {"system": request.system, "user": request.user}
        messages = [{"role": role, "content": text} for role, text in turns.items()]
        prompt: Any = tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, return_tensors="pt"
        )
        network.generate(
            **prompt.to(network.device),
            min_new_tokens=PLAIN_TOKENS,
            max_new_tokens=PLAIN_TOKENS,
            do_sample=False,
        )
    return (time.process_time() - start) / len(requests)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", type=Path)
    parser.add_argument("--model", default="hf/HuggingFaceTB/SmolLM2-360M-Instruct")
    arguments = parser.parse_args()
    torch.set_num_threads(1)  # Threads that spin while they wait would count as work.

    requests = audit_requests(*read_example(arguments.corpus))
    local = asyncio.run(local_seconds(arguments.model, requests))
    plain = plain_seconds(arguments.model, requests[-PLAIN_CALLS:])
    print(f"plain generate  {plain:5.2f} CPU seconds a call")
    print(f"LocalModel      {local:5.2f} CPU seconds a call")
    print(f"ratio           {plain / local:5.1f}")


if __name__ == "__main__":
    main()
