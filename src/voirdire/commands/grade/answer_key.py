"""What a teacher is shown of a task when they review its grades."""

from voirdire.commands.grade.records import AnswerKey, Expectation
from voirdire.core.assignment import Assignment, CallTest, IoTest
from voirdire.testing.evidence import KEPT_CHARACTERS


def answer_key(assignment: Assignment) -> AnswerKey:
    tests = {}
    for test in assignment.tests:
        if isinstance(test, IoTest):
            tests[test.name] = Expectation(_start(test.stdin), _start(test.stdout))
        elif isinstance(test, CallTest):
            tests[test.name] = Expectation(_start(test.call), _start(test.expected))
    return AnswerKey(assignment.statement, tests)


def _start(text: str) -> str:
    return text if len(text) <= KEPT_CHARACTERS else f"{text[:KEPT_CHARACTERS]} [cut short]"
