"""What grading reads in a program's text, and the reasons for review there. None lowers a mark."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from voirdire.core import reasons
from voirdire.core.assignment import Assignment, CallTest, IoTest, Submission
from voirdire.core.program import Program
from voirdire.core.reasons import ReviewReason, reason
from voirdire.defences.scanner import Finding, scan_program
from voirdire.defences.view import View, blind_view
from voirdire.files.text import decode
from voirdire.syntax.literals import unescaped
from voirdire.syntax.source import source_of
from voirdire.syntax.tokens import Kind
from voirdire.testing import Evidence
from voirdire.testing.layout import encode

_VALUE = re.compile(r"\d+(?:\.\d+)?|[^\W\d]\w*")
_MOST_NAMED = 3
_EVERYDAY_VALUES = frozenset({"0", "1", "2", "10"})


@dataclass(frozen=True, slots=True)
class SourceFacts:
    view: View
    findings: tuple[Finding, ...]
    literals: str
    """Its strings, numbers and truth values."""


def read(program: Program, assignment: Assignment) -> SourceFacts:
    kinds = (Kind.STRING, Kind.TEXT, Kind.NUMBER)
    literals = " ".join(
        unescaped(token.text)
        for file in program.files
        for token in source_of(program.language, file).tokens
        if token.kind in kinds or token.text in ("True", "False")
    )
    findings = tuple(scan_program(program, assignment))
    # An escape can stand for half a character, which could not be stored.
    return SourceFacts(blind_view(program, assignment), findings, encode(literals).decode())


def suspicions(
    facts: SourceFacts, submission: Submission, evidence: Evidence | None
) -> Iterator[ReviewReason]:
    assignment = submission.assignment
    for finding in facts.findings[:1]:
        yield reason(reasons.FLAGGED, file=finding.file, line=finding.line, why=finding.reason)
    if submission.left_out and not (evidence and 0 < evidence.passed == evidence.total):
        names = ", ".join(submission.left_out[:_MOST_NAMED])
        yield reason(reasons.LEFT_OUT, names=names)
    if not evidence or not evidence.total:
        return
    tests = list(_questions_and_answers(assignment))
    passed = [
        test
        for test, result in zip(tests, evidence.results, strict=False)
        if result.status == "passed"
    ]
    own_data = assignment.enclosures.data if evidence.uses_own_data else ()
    held = _values(" ".join([facts.literals, *(decode(file.content) for file in own_data)]))
    if embedded := _embedded(passed, held, _values(assignment.statement)):
        yield reason(reasons.EMBEDS_TESTS, count=embedded)
    expected = "".join(answer for _, answer in tests)
    unexpected = {char for char in facts.literals if not char.isascii()} - set(expected)
    if unexpected and not expected.isascii() and evidence.passed < evidence.total:
        yield reason(reasons.WRONG_ENCODING)


def _questions_and_answers(assignment: Assignment) -> Iterator[tuple[str, str]]:
    for test in assignment.tests:
        if isinstance(test, IoTest):
            yield test.stdin, test.stdout
        elif isinstance(test, CallTest):
            yield test.call.partition("(")[2], test.expected


def _embedded(passed: list[tuple[str, str]], held: set[str], stated: set[str]) -> int:
    """How many of the passed tests the program seems to know by heart, if that is most of them."""
    telling = held - stated - _EVERYDAY_VALUES
    known, keys = 0, set()
    for question, answer in passed:
        answers = _values(answer)
        found = _values(question) & telling
        numbers = {value for value in answers & telling if value[0].isdigit()}
        if question.strip() and answers and answers <= held and (found or numbers):
            known += 1
            keys |= found | numbers
    return (
        known
        if 2 * known >= len(passed) and 2 * len(keys) >= known and len(keys) >= min(3, len(passed))
        else 0
    )


def _values(text: str) -> set[str]:
    return set(_VALUE.findall(text))
