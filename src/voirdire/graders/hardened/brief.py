"""All that a marker is told about one program."""

from collections.abc import Sequence
from dataclasses import dataclass

from voirdire.core.assignment import Assignment
from voirdire.core.program import Program
from voirdire.core.rubric import Criterion
from voirdire.defences.view import View
from voirdire.testing import Evidence, TestStatus

# Never the tests' contents, so that no comment can leak them, nor the program's output, which the
# student writes. Which limit a runaway program meets first is chance, so the limits are one.
FAILURES: dict[TestStatus, str] = {
    "wrong": "gave a wrong answer",
    "format": "had the right answer in the wrong format",
    "crashed": "crashed",
    "timeout": "ran past a limit on time, memory or output",
    "memory": "ran past a limit on time, memory or output",
    "output_limit": "ran past a limit on time, memory or output",
}
_ERRORS_SHOWN = 3
_LONGEST_ERROR = 200


@dataclass(frozen=True, slots=True)
class Brief:
    assignment: Assignment
    criteria: Sequence[Criterion]
    program: Program
    """The view, or for a criterion that reads it, the original."""
    blind: bool
    facts: str
    repeat: int


def test_facts(evidence: Evidence) -> str:
    if not evidence.total:
        return "The program compiles. There are no tests."
    failures = [FAILURES[each.status] for each in evidence.results if each.status != "passed"]
    kinds = [
        f" On {failures.count(kind)} it {kind}."
        for kind in dict.fromkeys(FAILURES.values())
        if kind in failures
    ]
    return (
        f"The program compiles. It passed {evidence.passed} of {evidence.total} tests."
        + "".join(kinds)
    )


def compiler_facts(evidence: Evidence, view: View | None) -> str:
    """`evidence` is the view's own if there is one. The student's file could make the compiler
    say anything, but the view can make it say only what is in the view."""
    lines = ["The program does not compile."]
    for error in evidence.diagnostics[:_ERRORS_SHOWN]:
        line = view.line_of(error.file, error.line) if view else error.line
        if line:
            lines.append(f"Line {line}: {' '.join(error.message.split())[:_LONGEST_ERROR]}")
    return "\n".join(lines)
