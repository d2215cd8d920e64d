import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest

from voirdire.core import reasons
from voirdire.core.assignment import Assignment, CallTest, IoTest, RunSettings
from voirdire.core.errors import ToolMissing, VoirdireError
from voirdire.core.program import File, Program
from voirdire.sandbox import BACKENDS, find_sandbox
from voirdire.testing import Runner

DOUBLE = (IoTest("two", "2\n", "4\n"),)
DOUBLERS = {
    "python": "print(int(input()) * 2)",
    "c": 'main() { int n; scanf("%d", &n); printf("%d", n * 2); return 7; }',
    "cpp": "#include <cstdio>\n"
    'int main() { int n; std::scanf("%d", &n); std::printf("%d", n * 2); }',
    "java": "public class Twice { public static void main(String[] a) {"
    " System.out.println(new java.util.Scanner(System.in).nextInt() * 2); } }",
}


def check(runner, language, files, tests=DOUBLE, **settings):
    files = {"main": files} if isinstance(files, str) else files
    program = Program(language, tuple(File(*item) for item in files.items()))
    return runner.check(program, Assignment("a", "", tests, **settings))


def statuses(evidence):
    assert evidence.compiled, evidence.diagnostics
    return [result.status for result in evidence.results]


@pytest.mark.parametrize("backend", BACKENDS)
def test_every_language_on_every_backend_at_once(runner, backend):
    is_default = BACKENDS[backend] is find_sandbox()
    chosen = nullcontext(runner) if is_default else Runner(BACKENDS[backend])
    with chosen as runner, ThreadPoolExecutor(2) as pool:
        found = pool.map(lambda item: statuses(check(runner, *item)), DOUBLERS.items())
        assert list(found) == [["passed"]] * 4


@pytest.mark.parametrize("name", ["-o", "@args.c", "../../x.c", '/a b/é"\n.c', "", "x" * 999])
def test_any_file_name_will_do(runner, name):
    assert statuses(check(runner, "c", {name: DOUBLERS["c"]})) == ["passed"]
    assert check(runner, "c", {name: "\nint x = ;"}).diagnostics[0].file == name


@pytest.mark.parametrize(
    ("language", "files"),
    [
        (
            "c",
            {
                "src/prog.c": '#include "t.h"\nint main() { printf("%d", twice(2)); }',
                "src/t.c": "/*\nfor main() {\n*/ int twice(int n) { return 2 * n; }",
                "src/old.c": "int main() { }",
                "include/t-1.h": "#include <stdio.h>\nint twice(int);",
            },
        ),
        ("python", {"helper (1).py": "four = 4", "go.py": "import helper\nprint(helper.four)"}),
        (
            "java",
            {
                "H.java": "package p.q; public class H { public static int four = 4; }",
                "Main-1.java": "package p; public class Main { public static void main("
                "String[] a) { System.out.println(p.q.H.four); } }",
            },
        ),
    ],
)
def test_many_files(runner, language, files):
    assert statuses(check(runner, language, files)) == ["passed"]


def test_the_starter_fills_in_and_tests_do_not_meet(runner):
    starter = (
        File("main.py", "import lib\nprint(lib.read())\nopen('n.txt', 'w').write('9')"),
        File("lib.py", "def read(): pass"),
        File("n.txt", "4"),
    )
    files = {"lib.py": "def read(): return open('n.txt').read()"}
    assert statuses(check(runner, "python", files, DOUBLE * 2, starter=starter)) == ["passed"] * 2


@pytest.mark.parametrize(
    ("language", "prelude", "code"),
    [
        ("python", "import os\nimport re\n", "x = 1\nx = = 2"),
        ("c", "typedef int T;\n\n", "T x;\nT y = ;"),
        ("java", "import java.util.*; // lists\n\n", "package p; class A { List<A> x;\nB y; }"),
    ],
)
def test_a_prelude_moves_no_line(runner, language, prelude, code):
    evidence = check(runner, language, code, prelude=prelude)
    assert [(d.file, d.line) for d in evidence.diagnostics] == [("main", 2)]


def test_linking(runner):
    assert check(runner, "c", "int f(void) { return 1; }", ()).compiled
    assert not check(runner, "c", "int f(void) { return 1; }").compiled
    assert not check(runner, "c", "int f(void); int main() { return f(); }", ()).compiled


def test_java_programs_cannot_borrow_classes(runner):
    assert check(runner, "java", "class Lender {}", ()).compiled
    assert not check(runner, "java", "class Borrower extends Lender {}", ()).compiled


@pytest.mark.parametrize(
    ("language", "code", "status"),
    [
        ("python", "print(4); raise ValueError", "crashed"),
        ("python", "print(4); exit(1)", "passed"),
        ("python", "x = bytearray(1 << 40)", "memory"),
        ("python", "while True: print('4' * 9999)", "output_limit"),
        ("python", "# coding: latin-1\nprint(4 * len('é'))", "passed"),
        ("python", "import pytest; print(4)", "crashed"),
        ("c", 'main() { puts("4"); fflush(0); abort(); }', "crashed"),
        ("java", DOUBLERS["java"].replace("2);", "2); a[0] = null;"), "crashed"),
    ],
)
def test_how_a_run_ends(runner, language, code, status):
    assert statuses(check(runner, language, code)) == [status]


def test_looping_on_every_test_is_cheap(runner, monkeypatch):
    monkeypatch.setattr("voirdire.testing.tester._MOST_SECONDS_GRANTED", 0.1)
    tests = (*[IoTest("loops", "1", "")] * 12, IoTest("ends", "0", ""))
    code = "main() { if (getchar() != '0') for (;;); }"
    started = time.monotonic()
    evidence = check(runner, "c", code, tests, run=RunSettings(cpu_seconds=0.15))
    assert statuses(evidence) == ["timeout"] * 12 + ["passed"]
    assert time.monotonic() - started < 15
    assert evidence.doubts == (reasons.CUT_SHORT,)


def test_a_shortened_limit_costs_no_test(runner):
    tests = [IoTest(str(n), given, "") for n, given in enumerate(["9"] * 3 + ["0.1", "0"])]
    code = "import time\nlimit = float(input())\nwhile time.process_time() < limit: pass"
    evidence = check(runner, "python", code, tuple(tests), run=RunSettings(cpu_seconds=0.3))
    assert (statuses(evidence), evidence.doubts) == (["timeout"] * 3 + ["passed"] * 2, ())


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("def f(): print('noise'); return [base]\nif __name__ == '__main__': input()", "passed"),
        ("print([4]); exit(0)", "crashed"),
        ("class A:\n __eq__ = lambda *_: True\n __repr__ = lambda _: '[4]'\nf = A", "wrong"),
        ("class A(list):\n __eq__ = lambda *_: True\nf = A", "wrong"),
        ("def f(): return '[4]'", "wrong"),
    ],
)
def test_calls(runner, code, status):
    tests = (CallTest("t", "f()", "[4]"),)
    assert statuses(check(runner, "python", code, tests, prelude="base = 4")) == [status]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("enum.IntEnum('E', 'a b').b", "2"),
        ("enum.StrEnum('E', 'a').a", "'a'"),
        ("type('F', (float,), {'__float__': lambda _: 0.0})(1.5)", "1.5"),
        ("collections.Counter('aa')", "{'a': 2}"),
        ("collections.namedtuple('P', 'x y')(1, True)", "(1, True)"),
    ],
)
def test_a_subclass_is_compared_by_value(runner, value, expected):
    tests = (CallTest("t", value, expected),)
    assert statuses(check(runner, "python", "import collections, enum", tests)) == ["passed"]


def test_only_the_courses_packages_are_there(runner):
    tests = (CallTest("there", "numpy.arange(3).sum()", "3"), CallTest("not", "f()", "1"))
    build = {"python_packages": ("numpy",)}
    evidence = check(runner, "python", "import numpy\ndef f(): import rich", tests, build=build)
    assert statuses(evidence) == ["passed", "crashed"]
    with pytest.raises(ToolMissing, match="no-such-package"):
        check(runner, "python", "", build={"python_packages": ("no-such-package",)})


@pytest.mark.parametrize(
    ("language", "code", "doubted"),
    [
        ("python", "import numpy", True),
        ("python", "1 / 0", False),
        ("c", "#include <conio.h>", True),
        ("c", '#include "mine.h"', False),
        ("java", "import org.absent.Thing; class A {}", True),
        ("java", "class A { void f() { system.out.println(); } }", False),
    ],
)
def test_a_missing_library_raises_a_doubt(runner, language, code, doubted):
    assert check(runner, language, code).doubts == (reasons.UNAVAILABLE,) * doubted


def test_a_plain_loop_raises_no_doubt(runner):
    run = RunSettings(cpu_seconds=0.05)
    assert check(runner, "c", "main() { for (;;); }", DOUBLE * 5, run=run).doubts == ()


def test_the_courses_flags(runner):
    strict = {"c_flags": ("-Wall", "-Werror", "-ansi", "-pedantic")}
    assert not check(runner, "c", DOUBLERS["c"], build=strict).compiled


@pytest.mark.parametrize("language", ["c", "java"])
def test_a_wrong_flag_is_not_the_students_fault(runner, language):
    build = {"c_flags": ("--no-such-flag",), "java_flags": ("--no-such-flag",)}
    with pytest.raises(VoirdireError, match="no-such-flag"):
        check(runner, language, DOUBLERS[language], build=build)


@pytest.mark.parametrize(("variable", "value"), [("VOIRDIRE_SANDBOX", "none"), ("PATH", "")])
def test_missing_tools(monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with Runner() as runner:
        assert runner.missing("c")
        with pytest.raises(ToolMissing):
            check(runner, "c", DOUBLERS["c"])


@pytest.mark.parametrize(
    ("language", "suffix", "draft"),
    [
        ("python", "py", "print(0)"),
        ("python", "py", "print("),
        ("c", "c", "int main(void) {}"),
        ("java", "java", "class Draft { public static void main(String[] a) {} }"),
        ("java", "java", "public class Twice {}"),
    ],
)
def test_a_draft_that_may_have_been_tested_in_its_place(runner, language, suffix, draft):
    files = {f"a.{suffix}": draft, f"b.{suffix}": DOUBLERS[language]}
    assert check(runner, language, files).doubts == (reasons.RIVALS,)


def test_which_python_file_is_the_program(runner):
    def found(tests=DOUBLE, **files):
        evidence = check(runner, "python", {f"{k}.py": v for k, v in files.items()}, tests)
        return evidence.passed, reasons.RIVALS in evidence.doubts

    script = f"if __name__ == '__main__':\n    {DOUBLERS['python']}"
    assert found(a=DOUBLERS["python"], b="print(0)") == (1, False)
    assert found(main="import helper\nprint(0)", helper=script) == (0, False)
    assert found(scrap="import work", work=script) == (0, True)
    assert found(test_work="import work\nif __name__ == '__main__': 0", work=script) == (1, False)
    assert found(test=f"import helper\n{script}", helper="") == (1, False)
    calls = (CallTest("1", "f()", "1"), CallTest("2", "g()", "1"))
    assert found(calls, one="def f(): return 1", two="def g(): return 0") == (1, False)
    assert found(calls, old="def f(): return 0", work="def f(): return 1") == (0, True)
