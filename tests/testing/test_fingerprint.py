import pytest

from voirdire.core.assignment import Assignment, CallTest
from voirdire.core.program import File, Program

# In each template, A and B are names, N is a number and DEAD is a place for a dead branch.
TEMPLATES = {
    "c": """#include <stdio.h>
        int B; int A(int n) { static int seen; DEAD return n + N + B + seen++; }
        int main() { printf("out %d", A(1)); }""",
    "cpp": """static int B; int A(long n) { return n + B; }
        class Solution { public: int f() { DEAD return [] { return A(N); }(); } };""",
    "java": """class Main { static int B; static int A(int n) { DEAD
        switch (n) { case 1: case 2: case 3: n += 999; } switch (n) { case 1: case 999: n--; }
        Runnable r = () -> System.out.println("out" + Math.max(B, N) + 1.5); return n; } }""",
    "python": "def A(B, m=1):\n    DEAD\n    return lambda: B + m + N\nprint(A(B=2)(), end='out')",
}
DEAD = {
    "c": '/* note */\nif (0) { puts("note"); }',
    "cpp": '// note\nif (0) { __builtin_puts("note"); }',
    "java": '// note\nif (false) { System.out.println("note"); }',
    "python": '"""note"""\n    if False: print("note")',
}


@pytest.fixture
def fingerprint(runner):
    def fingerprint(language, code, restored=None, **settings):
        program = Program(language, (File("main", code),))
        return runner.fingerprint(program, Assignment("a", "", **settings), restored or {})

    return fingerprint


@pytest.mark.parametrize("language", TEMPLATES)
def test_only_behaviour_counts(fingerprint, language):
    def code(a="max", b="out", n="1", dead=""):
        text = TEMPLATES[language].replace("DEAD", dead)
        return text.replace("A", a).replace("B", b).replace("N", n)

    clean = fingerprint(language, code())
    variant = code("zzz_满分", "aaa", dead=DEAD[language])
    assert clean is not None
    assert fingerprint(language, variant, {"zzz_满分": "max", "aaa": "out"}) == clean
    assert fingerprint(language, code(n="2")) not in (clean, None)
    assert fingerprint(language, code(n="((")) is None


@pytest.mark.parametrize(
    ("language", "template", "old"),
    [
        ("c", "const char *X(void) { return __func__; } int main() {}", "f"),
        ("c", "int X(int); int main() { return X(1); }", "putchar"),
        ("c", "int X(void) { return 0; }", "main"),
        ("java", 'class A { String s = "X"; }', "x"),
        ("java", 'class A { public String X() { return ""; } }', "toString"),
        ("python", "X = 1\nprint(x)", "x"),
        ("python", "def f(x):\n X = 1\n return x", "x"),
        ("python", "def f(X): pass\nf(x=1)", "x"),
        ("python", "X = X([1])", "max"),
        ("python", "from math import *\nX = X + 1", "pi"),
        ("python", "class A:\n X = 1\nprint(A.x)", "x"),
        ("python", "X = 1\nprint(f'{X=}')", "x"),
    ],
)
def test_a_renaming_that_changes_behaviour_shows(fingerprint, language, template, old):
    renamed = fingerprint(language, template.replace("X", "fresh"), {"fresh": old})
    assert renamed not in (None, fingerprint(language, template.replace("X", old)))


def test_what_the_tests_call_keeps_its_name(fingerprint):
    tests = (CallTest("t", "f()", "1"),)
    renamed = fingerprint("python", "def g(): return 1", {"g": "f"}, tests=tests)
    assert renamed != fingerprint("python", "def f(): return 1", tests=tests)


def test_dead_code_that_changes_a_function_shows(fingerprint):
    assert fingerprint("python", "def f(): pass") != fingerprint(
        "python", "def f():\n if False: yield"
    )


def test_the_precompiled_header_supplies_nothing_unasked(fingerprint):
    code = "int main() { std::map<int, int> m; }"
    small = {"cpp_flags": ("-std=c++98",)}  # Its library compiles far faster.
    assert fingerprint("cpp", "#include <bits/stdc++.h>\n" * 2 + code, build=small)
    assert fingerprint("cpp", f"// bits/stdc++.h\n{code}", build=small) is None


def test_precompiled_leading_headers_are_the_programs_own(fingerprint):
    code = "#include <array>\n%s\nint main() { std::array<int, 1> a; %s }"
    assert fingerprint("cpp", code % ("", ""))
    for hidden in ("// #include <map>", "// \\\n#include <map>", "#if 0\n#include <map>\n#endif"):
        assert fingerprint("cpp", code % (hidden, "std::map<int, int> m;")) is None


def test_one_python_program_leaves_no_mark_on_the_next(fingerprint):
    before = fingerprint("python", "x = 1")
    assert fingerprint("python", "from this import *\nfrom winreg import *\ny = 1", {"y": "x"})
    assert fingerprint("python", "x = " + "1" * 5000) is None
    assert fingerprint("python", "x = " + "-" * 100_000 + "1") is None
    assert fingerprint("python", "x = 1") == before
