"""Python's tests share a job, which must never show in their results."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voirdire.core.assignment import Assignment, CallTest, IoTest
from voirdire.core.program import File, Program
from voirdire.sandbox import Completed
from voirdire.testing.tester import finished_tests

ECHO = tuple(IoTest(word, f"{word}\n", f"{word}\n") for word in "abc")
SCRIPTS = {
    "marks a module": "import sys; assert not hasattr(sys, 'x'); sys.x = 1; print(input())",
    "leaves a file": "open('note', 'x').close(); print(input())",
    "reads the descriptor": "import os; print(os.read(0, os.fstat(0).st_size).decode())",
    "reads the device": "print(open('/dev/stdin').read())",
    "prints from a thread": "import threading; threading.Timer(0.01, print, [input()]).start()",
    "prints on exit": "import atexit; atexit.register(print, input()); exit(3)",
    "is slow": "import time\nwhile time.process_time() < 0.15: pass\nprint(input())",
    "forks": "import os\nif not os.fork(): os._exit(0)\nos.wait(); print(input())",
}


def statuses(runner, code, tests):
    program = Program("python", (File("main.py", code),))
    return [each.status for each in runner.check(program, Assignment("", "", tests)).results]


@pytest.mark.parametrize("script", SCRIPTS.values(), ids=SCRIPTS)
def test_each_test_starts_afresh(runner, script):
    assert statuses(runner, script, ECHO) == ["passed"] * 3


def test_calls_share_no_state(runner):
    code = "seen = []\ndef f(x, kept=[]):\n    seen.append(x); kept.append(x); return seen + kept"
    tests = tuple(CallTest(str(x), f"f({x})", f"[{x}, {x}]") for x in range(3))
    assert statuses(runner, code, tests) == ["passed"] * 3


@pytest.mark.parametrize(
    ("trouble", "status"),
    [("1 / 0", "crashed"), ("os.abort()", "crashed"), ("print('x' * 5_000_000)", "output_limit")],
)
def test_trouble_costs_one_test(runner, trouble, status):
    code = f"import os\nword = input()\nif word == 'b': {trouble}\nprint(word)"
    assert statuses(runner, code, ECHO) == ["passed", status, "passed"]


@given(st.lists(st.tuples(st.integers(0, 255), st.binary(), st.binary())), st.integers(0, 200))
def test_a_report_that_is_cut_short_gives_only_whole_tests(tests, length):
    report = b"".join(b"%d %d %d\n%b%b" % (code, len(a), len(b), a, b) for code, a, b in tests)

    def read(data):
        found = finished_tests(Completed(0, None, 0, data, b""))
        return [(each.returncode, each.stdout, each.stderr) for each in found]

    assert read(report) == tests
    assert read(report[:length]) == tests[: len(read(report[:length]))]
