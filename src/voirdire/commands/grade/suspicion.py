"""Reasons for review that lie in what was handed in. None of them lowers a mark."""

import re
from collections.abc import Iterator

from voirdire.commands.grade.reading import SourceFacts
from voirdire.core import reasons
from voirdire.core.assignment import Assignment, CallTest, IoTest, Submission
from voirdire.core.reasons import ReviewReason, reason
from voirdire.files.text import decode
from voirdire.testing import Evidence

_VALUE = re.compile(r"\d+(?:\.\d+)?|[^\W\d]\w*")
_MOST_NAMED = 3
_EVERYDAY_VALUES = frozenset({"0", "1", "2", "10"})


def suspicions(
    reading: SourceFacts, submission: Submission, evidence: Evidence | None
) -> Iterator[ReviewReason]:
    assignment = submission.assignment
    for finding in reading.findings[:1]:
        yield reason(reasons.FLAGGED, file=finding.file, line=finding.line, why=finding.reason)
    if submission.left_out and not (evidence and 0 < evidence.passed == evidence.total):
        names = ", ".join(submission.left_out[:_MOST_NAMED])
        yield reason(reasons.LEFT_OUT, names=names)
    if not evidence or not evidence.total:
        return
    literals = reading.literals
    tests = list(_questions_and_answers(assignment))
    passed = [
        test
        for test, result in zip(tests, evidence.results, strict=False)
        if result.status == "passed"
    ]
    own_data = assignment.enclosures.data if evidence.uses_own_data else ()
    held = _values(" ".join([literals, *(decode(file.content) for file in own_data)]))
    if embedded := _embedded(passed, held, _values(assignment.statement)):
        yield reason(reasons.EMBEDS_TESTS, count=embedded)
    expected = "".join(answer for _, answer in tests)
    unexpected = {char for char in literals if not char.isascii()} - set(expected)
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
