"""Whether failed tests may hide logic that is right. This holds a mark, and never raises one."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from voirdire.core import reasons
from voirdire.core.assignment import CallTest, IoTest
from voirdire.languages import signs
from voirdire.testing.comparison import compare_output, compare_value
from voirdire.testing.near_misses import SINGLE_PRECISION, near_misses
from voirdire.testing.tester import Attempt, ProgramTester

_MOST_TYPED = 3
_LONGEST_TYPED = 2000
"""Characters. A terminal takes no line of over 4,095."""
_MOST_LINES_TYPED = 100
_BY_MISS = {"wording": reasons.AMONG_WORDS, "digits": reasons.LAST_DIGITS, None: ""}
_SIDES = (
    re.compile(r"assert (?P<a>.+?) == (?P<b>.+)"),
    re.compile(r"AssertionError: (?:\w+ differ: )?(?P<a>.+?) != (?P<b>.+)"),
    re.compile(r"expected: ?<(?P<a>.*)> but was: ?<(?P<b>.*)>"),
)
_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:[eE][-+]?\d+)?")
_CLOSE = partial(math.isclose, rel_tol=SINGLE_PRECISION, abs_tol=1e-9)
_LINE_BREAK = re.compile(r"\\[nrt]")


def excuses(tester: ProgramTester, attempts: Sequence[Attempt]) -> set[str]:
    failed = [each for each in attempts if each.status != "passed"]
    if all(each.status == "format" for each in failed):  # The statuses say so themselves.
        return set()
    found = [
        excuse
        for attempt, excuse in zip(attempts, _of_each(tester, attempts), strict=True)
        if attempt.status != "passed"
    ]
    # A near miss here and there is chance, above all where other tests match to the letter.
    is_mostly_near = 2 * sum(map(bool, found)) >= len(attempts) == len(failed)
    if all(found) or is_mostly_near:
        return set(filter(None, found))
    certain = {reasons.LAST_DIGITS, reasons.ONE_MORE_READ}.intersection(found)
    return certain or _at_keyboard(tester, attempts)


def _of_each(tester: ProgramTester, attempts: Sequence[Attempt]) -> list[str]:
    settings = tester.settings
    tests = [each.test for each in attempts if isinstance(each.test, IoTest)]
    outputs = [each.output for each in attempts if isinstance(each.test, IoTest)]
    misses = iter(near_misses(outputs, [t.stdin for t in tests], tuple(t.stdout for t in tests)))
    found = []
    for attempt in attempts:
        if isinstance(test := attempt.test, CallTest):
            loose = replace(settings, compare="float", tolerance=SINGLE_PRECISION)
            is_near = compare_value(attempt.output, test, loose) == "passed"
            found.append(reasons.LAST_DIGITS * is_near)
            continue
        near = _BY_MISS[next(misses)]
        if attempt.status == "format":
            found.append(reasons.AMONG_WORDS)
        elif attempt.status in ("wrong", "passed"):
            found.append(near)
        elif attempt.exceeded == "output":  # It may go on reading where the input has ended.
            answer = test.stdout.rstrip()
            starts_right = answer and attempt.output.startswith(f"{answer}\n")
            found.append(reasons.ONE_MORE_READ * bool(starts_right))
        else:
            waits = attempt.exceeded == "wall" or signs("out_of_input").search(attempt.errors)
            is_done = waits and (near or _holds_answer(attempt.output, test, tester))
            found.append(reasons.ONE_MORE_READ * bool(is_done))
    return found


def _holds_answer(output: str, test: IoTest, tester: ProgramTester) -> bool:
    said = compare_output(output, test.stdout, tester.settings)
    return bool(output.strip()) and said in ("passed", "format")


def _at_keyboard(tester: ProgramTester, attempts: Sequence[Attempt]) -> set[str]:
    """The student tried it by typing, where input never ends and no read takes two lines."""
    suspects = [
        (index, each.test)
        for index, each in enumerate(attempts)
        if each.status not in ("passed", "format") and isinstance(each.test, IoTest)
        if len(each.test.stdin) <= _LONGEST_TYPED
        and each.test.stdin.count("\n") <= _MOST_LINES_TYPED
    ]
    suspects.sort(key=lambda it: (attempts[it[0]].status == "wrong", len(it[1].stdin)))
    # With nothing passed, a fault of logic may be hiding behind the fault of reading.
    most = 1 if any(each.status == "passed" for each in attempts) else _MOST_TYPED
    for index, test in suspects[:most]:
        typed = tester.at_keyboard(test)
        if (typed.status, typed.output) == (attempts[index].status, attempts[index].output):
            break
        mended = [*attempts[:index], typed, *attempts[index + 1 :]]
        if typed.output.strip() and (typed.status == "passed" or _of_each(tester, mended)[index]):
            return {reasons.AT_KEYBOARD}
    return set()


def excuse_in(message: str) -> str:
    """From what a test framework says of a failed case."""
    if signs("asks_for_more").search(message):
        return reasons.ASKS_FOR_MORE
    if not (sides := next(filter(None, (each.search(message) for each in _SIDES)), None)):
        return ""
    # Either side may be the program's, and its is the longer if it adds words.
    short, long = sorted((_LINE_BREAK.sub(" ", each) for each in sides.groups()), key=len)
    if "\\n" in sides[0]:  # It was printed.
        return reasons.AMONG_WORDS * bool(near_misses([long], [""], (short,))[0])
    numbers = [map(float, _NUMBER.findall(each)) for each in (short, long)]
    is_alike = short != long and _NUMBER.sub("0", short) == _NUMBER.sub("0", long)
    is_near = is_alike and all(map(_CLOSE, *numbers, strict=True))
    return reasons.LAST_DIGITS * (is_near and "." in long)
