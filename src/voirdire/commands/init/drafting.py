"""Drafting tests. A model gives the inputs, and only the reference solution gives outputs."""

import ast
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from voirdire.commands.init import drafts
from voirdire.commands.init.scaffold import has_statement
from voirdire.core.assignment import Assignment, CallTest, IoTest, SingleTest
from voirdire.core.concurrency import run_to_end
from voirdire.core.errors import InputError, RunStopped
from voirdire.core.program import Program
from voirdire.core.progress import Progress
from voirdire.languages import LANGUAGES, title_of
from voirdire.models.asking import Answer, Asker
from voirdire.models.base import Model, Request, object_schema
from voirdire.run import open_run
from voirdire.store import Store
from voirdire.testing import Runner, TestResult
from voirdire.testing.evidence import KEPT_CHARACTERS

_WANTED = 12
_SCHEMA = object_schema({"inputs": {"type": "array", "items": {"type": "string"}, "minItems": 1}})
_BRIEF = (
    f"You write test inputs for a programming exercise. Give {_WANTED} short, different inputs "
    "that the task allows: ordinary cases first, then boundaries and cases that students get "
    'wrong. Give no outputs. Reply with JSON: {"inputs": ["..."]}. '
)
_STDIN = "Each input is the whole of standard input for one run."
_CALLS = "Each input is one {} expression that calls one of the functions with literals."
_FINISHED = ("passed", "wrong", "format")
_CLOCK_TICK = 1.0
"""Seconds between the two runs, so that a program seeded by the clock shows it."""


def draft_tests(
    folder: Path, assignment: Assignment, model: Model, runner: Runner, progress: Progress
) -> list[str]:
    """Returns notes."""
    if assignment.tests or drafts.drafted_tests(folder):
        return ["There are tests or drafts already, so the model was not asked for more."]
    if not (reference := assignment.reference) or not has_statement(assignment):
        raise InputError(
            "Drafting tests needs the statement and a reference solution.",
            fix="Add --statement FILE and --reference PATH.",
        )
    if reason := runner.missing(reference.language):
        raise InputError(f"No tests can be drafted: {reason}")
    functions = LANGUAGES[reference.language].toolchain.signatures(reference)

    async def ask(store: Store) -> list[SingleTest]:
        async with open_run(store, [model], progress=progress) as run:
            return await _ask_for_inputs(
                run.askers[0], assignment.statement, functions, reference.language
            )

    with TemporaryDirectory() as scratch, Store(Path(scratch), write=True) as store:
        blanks = run_to_end(ask(store))
    kept, dropped = _completed(blanks, reference, assignment, runner)
    if kept:
        drafts.save_tests(folder, kept)
    sent = "the statement and the reference's function signatures" if functions else "the statement"
    return [
        f"{model.name} was sent only {sent}, and drafted {len(blanks)} inputs.",
        *(f"{count} dropped, since {why}." for why, count in Counter(dropped).items()),
    ]


async def _ask_for_inputs(
    asker: Asker, statement: str, functions: Sequence[str], language: str
) -> list[SingleTest]:
    """Tests whose expected outputs are still blank."""
    task = "\n".join([statement, "", "Functions:", *functions]) if functions else statement
    form = _CALLS.format(title_of(language)) if functions else _STDIN
    answer = await asker.ask(Request(_BRIEF + form, task, _SCHEMA, 2048))
    if not isinstance(answer, Answer):
        raise RunStopped(
            f"The model drafted no inputs: {answer.outcome.value}.",
            fix="Run the command again, or try another model.",
        )
    inputs = [text.encode(errors="replace").decode() for text in answer.value["inputs"]]
    tidy = (text.strip() if functions else text.removesuffix("\n") + "\n" for text in inputs)
    usable = dict.fromkeys(filter(_is_expression, tidy) if functions else tidy)
    named = {f"drafted-{n}": text for n, text in enumerate(islice(usable, 2 * _WANTED), start=1)}
    return [
        CallTest(name, text, "None") if functions else IoTest(name, text, "")
        for name, text in named.items()
    ]


def _is_expression(text: str) -> bool:
    try:
        compile(text, "<draft>", "eval")  # and never run here
    except SyntaxError, ValueError:
        return False
    return True


def _completed(
    blanks: Sequence[SingleTest], reference: Program, assignment: Assignment, runner: Runner
) -> tuple[list[SingleTest], list[str]]:
    """The tests that can be kept, and why each of the others cannot."""
    trial = replace(assignment, tests=tuple(blanks)).enclosing(assignment.reference_enclosures)
    first = runner.check(reference, trial, second_look=False).results
    time.sleep(_CLOCK_TICK)
    second = runner.check(reference, trial, second_look=False).results
    kept: list[SingleTest] = []
    dropped = []
    for test, once, again in zip(blanks, first, second, strict=True):
        if fault := _fault(test, once, again):
            dropped.append(fault)
        elif isinstance(test, IoTest):
            kept.append(replace(test, stdout=once.output))
        else:
            kept.append(replace(test, expected=once.output))
    return kept, dropped


def _fault(test: SingleTest, once: TestResult, again: TestResult) -> str:
    if once.status not in _FINISHED or again.status not in _FINISHED:
        return "the reference fails"
    if len(once.output) >= KEPT_CHARACTERS:
        return "the output is too long"
    if once.output != again.output:
        return "the output differs between runs"
    if not once.output.strip() or "\ufffd" in once.output:
        return "the reference prints no text"
    return "" if isinstance(test, IoTest) or _is_literal(once.output) else "the value is not data"


def _is_literal(text: str) -> bool:
    try:
        ast.literal_eval(text)
    except SyntaxError, ValueError, TypeError:
        return False
    return True
