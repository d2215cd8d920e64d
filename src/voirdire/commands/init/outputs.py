"""Expected outputs, taken from the reference solution in the sandbox."""

import ast
import time
from collections.abc import Sequence
from dataclasses import replace

from voirdire.core.assignment import Assignment, IoTest, SingleTest
from voirdire.core.program import Program
from voirdire.testing import Runner, TestResult
from voirdire.testing.evidence import KEPT_CHARACTERS

_FINISHED = ("passed", "wrong", "format")
_CLOCK_TICK = 1.0
"""Seconds between the two runs, so that a program seeded by the clock shows it."""


def complete(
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
