"""A mark is final only when the failure is the student's."""

import json
import os
from dataclasses import replace

import pytest

import voirdire
from tests.support.classes import fates, folder, graded, io_tests
from voirdire.core.errors import RunStopped
from voirdire.sandbox import Sandbox

PARITY = io_tests(*((f"{n}\n", ("even\n", "odd\n")[n % 2]) for n in (4, 7, 9, 12)))
ANSWER = "('even', 'odd')[n % 2]"
SUMS = io_tests(*((f"{n}\n{n + 3}\n", f"{2 * n + 3}\n") for n in range(20, 28)))
ADDS = "print(int(input()) + int(input()))\n"
INC = "def inc(n): return n + 1\n"


def calls(*pairs):
    records = (json.dumps({"call": call, "expected": expected}) for call, expected in pairs)
    return {"tests/t.jsonl": "\n".join(records)}


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": each} for each in cells]})


def test_logic_that_may_be_right_is_held_and_never_passed(tmp_path, runner):
    held = {
        "bare_prompt.py": f"n = int(input('Give me a number '))\nprint({ANSWER})",
        "sentence.py": f"n = int(input())\nprint('The number', n, 'is', {ANSWER})",
        "press_enter.py": f"n = int(input())\nprint({ANSWER})\ninput('Press enter')",
        "until_eof.py": f"while True:\n    n = int(input())\n    print({ANSWER})",
        "half_right.py": "print('That is', 'odd' if int(input()) == 7 else 'even')",
        "never_ends.c": '#include <stdio.h>\nint main(void) { int n; for (;;) { scanf("%d", &n); '
        'puts(n % 2 ? "odd" : "even"); } }',
    }
    final = {
        "backwards.py": f"n = int(input()) + 1\nprint('It is', {ANSWER})",
        "constant.py": "print('even')",
        "crashes.py": "print(1 / 0)",
        "cell.ipynb": notebook("undefined", f"n = int(input())\nprint({ANSWER})"),
    }
    result = graded(tmp_path, PARITY, held | final)
    assert fates(result) == {
        **{name.partition(".")[0]: "may_be_right" for name in held},
        "backwards": 0,
        "constant": 50,
        "crashes": 0,
        "cell": 100,
    }
    assert {each.score for each in result.queue} == {0}


def test_a_scanner_for_each_number_is_held(tmp_path, runner):
    java = """public class Adder {
        static int ask() { return new java.util.Scanner(System.in).nextInt(); }
        public static void main(String[] a) { System.out.println(ask() %s ask()); } }"""
    programs = {"adds.java": java % "+", "subtracts.java": java % "-"}
    result = graded(tmp_path, io_tests(("2\n3", "5\n")), programs)
    assert fates(result) == {"adds": "may_be_right", "subtracts": 0}


def test_last_digits_are_held_until_the_teacher_sets_a_tolerance(tmp_path, runner):
    tests = calls(("tenths(3)", "0.3"), ("tenths(5)", "0.5"))
    programs = {"sums.py": "def tenths(n): return n * 0.1", "off.py": "def tenths(n): return n / 9"}
    assert fates(graded(tmp_path, tests, programs)) == {"sums": "may_be_right", "off": 0}
    tests["assignment.toml"] = "[tests]\ncompare = 'float'"
    assert fates(graded(tmp_path, tests, programs)) == {"sums": 100, "off": 0}


def test_a_stop_outside_the_function_does_not_cost_its_tests(tmp_path, runner):
    programs = {
        "exits.py": f"{INC}print(inc(1))\nexit()",
        "own_tests.py": f"import unittest\n{INC}unittest.main()",
        "skips.ipynb": notebook("raise NotImplementedError()", "answer = ", INC),
        "asserts.py": f"{INC}assert inc(1) == 3",
        "menu.py": f"{INC}import os\nos._exit(0)",
        "wrong.py": "def inc(n): return n\nexit()",
        "quits_inside.py": "def inc(n): exit()",
    }
    assert fates(graded(tmp_path, calls(("inc(10)", "11"), ("inc(70)", "71")), programs)) == {
        **dict.fromkeys(("exits", "own_tests", "skips"), 100),
        "asserts": "may_be_right",
        "menu": "may_be_right",
        "wrong": 0,
        "quits_inside": 0,
    }


def test_results_that_change_are_held(tmp_path, runner):
    programs = {
        "coin.py": "import random\nx = int(input()) + int(input())\n"
        "print(x if random.random() < .5 else 0)",
        "address.c": '#include <stdio.h>\nint main(void) { int a, b; scanf("%d %d", &a, &b); '
        'printf("%d", (long) &a >> 14 & 1 ? a + b : 0); }',
        "steady.py": f"import random\nrandom.random()\n{ADDS}",
    }
    found = fates(graded(tmp_path, SUMS, programs))
    assert found == {"coin": "varies", "address": "varies", "steady": 100}


def test_the_order_of_a_set_varies(tmp_path, runner):
    tests = io_tests(*((f"{a} {b}", f"{a} {b}") for a, b in ("ab", "ba", "cd", "dc")))
    assert fates(graded(tmp_path, tests, {"a.py": "print(*set(input().split()))"})) == {
        "a": "varies"
    }


def test_near_misses_under_a_framework(tmp_path, runner):
    files = {
        "assignment.toml": "[tests]\ncommand = 'pytest'",
        "reference/hw.py": "def tenths(n): return n / 10",
        "tests/test_hw.py": "def test_it():\n    import hw\n    assert hw.tenths(3) == 0.3",
    }
    programs = {
        "near.py": "def tenths(n): return n * 0.1",
        "exits.py": "def tenths(n): return n / 10\nexit()",
        "wrong.py": "def tenths(n): return n / 9",
    }
    found = fates(graded(tmp_path, files, programs))
    assert found == {"near": "may_be_right", "exits": 100, "wrong": 0}


def test_an_empty_test_that_nobody_passes_holds_the_marks(tmp_path, runner):
    result = graded(tmp_path, SUMS | {"tests/9.out": "5"}, {"ada.py": ADDS})
    assert fates(result) == {"ada": "set_up"}
    assert "held: 9." in result.plan.notices[0]


def test_the_sandbox_costs_no_marks(tmp_path, runner):
    programs = {
        "errors.py": f"import sys\nsys.stderr.write('debug ' * 4_000_000)\n{ADDS}",
        "threads.py": "import threading, time\nfor _ in range(32):\n"
        f"    threading.Thread(target=time.sleep, args=(.05,)).start()\n{ADDS}",
        "stack.py": f"import resource as r\nr.setrlimit(r.RLIMIT_STACK, (-1, -1))\n{ADDS}",
        "pool.py": f"import multiprocessing\nmultiprocessing.Pool(2)\n{ADDS}",
    }
    tests = io_tests(("1\n2\n", "3\n"), ("5\n6\n", "11\n"))
    found = fates(graded(tmp_path, tests, programs))
    assert found.pop("pool") in ("machine", 100)
    assert found == {"errors": 100, "threads": 100, "stack": 100}


def test_a_long_expected_output_can_be_passed(tmp_path, runner):
    tests = io_tests(("5000000\n", "x" * 5_000_000))
    assert fates(graded(tmp_path, tests, {"ada.py": "print('x' * int(input()))"})) == {"ada": 100}


@pytest.mark.parametrize(
    "busy", [{"exceeded": "starved"}, {"cpu_seconds": 2.5}], ids=["starved", "slowed"]
)
def test_a_busy_machine_holds_the_mark_and_is_not_remembered(tmp_path, runner, monkeypatch, busy):
    run, test = Sandbox.run, io_tests(("1\n2\n", "3\n"))
    with monkeypatch.context() as patch:
        patch.setattr(Sandbox, "run", lambda *given: replace(run(*given), **busy))
        assert fates(graded(tmp_path, test, {"ada.py": ADDS})) == {"ada": "machine"}
    assert fates(graded(tmp_path, test, {"ada.py": ADDS})) == {"ada": 100}


@pytest.mark.parametrize(
    ("field", "value", "said"), [(4, 100, "is full"), (8, os.ST_NOEXEC, "noexec")]
)
def test_a_bad_temporary_folder_stops_the_run(tmp_path, runner, monkeypatch, field, value, said):
    disk = list(os.statvfs(tmp_path))
    disk[field] = value
    monkeypatch.setattr(os, "statvfs", lambda _: os.statvfs_result(disk))
    with pytest.raises(RunStopped, match=said):
        graded(tmp_path, SUMS, {"ada.py": ADDS})


def test_a_starter_that_passes_is_called_out(tmp_path, runner):
    files = SUMS | {"starter/main.py": ADDS}
    programs = {"blank/main.py": ADDS, "broke_it/main.py": "print(0)"}
    assert "starter passes every test" in voirdire.init(folder(tmp_path, files, programs)).to_do[0]
    result = graded(tmp_path, files, programs)
    assert fates(result) == {"blank": "set_up", "broke_it": 0}
    assert "starter passes every test" in result.plan.notices[0]
    files["assignment.toml"] = "[grading]\nexpect_starter_to_pass = true"
    assert fates(graded(tmp_path, files, programs)) == {"blank": 100, "broke_it": 0}


@pytest.mark.parametrize("top", [1, 10, 40])
def test_a_grader_on_a_small_scale_is_asked_for_it(tmp_path, runner, top):
    def grader(question):
        return {"score": top * (0.95 if "+" in question["code"] else 0.2)}

    programs = {"right.py": ADDS, "wrong.py": ADDS.replace("+", "-")}
    result = graded(tmp_path, SUMS, programs, grader=grader)
    assert fates(result) == {"right": "set_up", "wrong": "set_up"}
    assert "scale" in result.plan.notices[-1]
    result = graded(tmp_path, SUMS, programs, grader=voirdire.OwnGrader(grader, scale=(0, top)))
    assert fates(result) == {"right": 98, "wrong": 8}


def test_without_tests_nothing_is_said_to_have_run(tmp_path, runner):
    result = graded(tmp_path, {}, {"ada.py": "1 / 0"}, grader=lambda _: {"score": 90})
    assert "There are no tests" in result.plan.notices[0]
    page = (tmp_path / "run" / "report.html").read_text()
    assert "No test was run" in page
    assert "failed a test" not in page
