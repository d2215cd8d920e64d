import ast

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.data import program
from voirdire.core.assignment import Assignment, IoTest, Student
from voirdire.core.program import File, Program
from voirdire.graders.base import CodeWork

TASK = Assignment("task", "A task.")


def sent(work, name, platform="moodle", number="482913", task=TASK):
    student = Student(platform, number, name, other_ids=("mm@uni.example",))
    return CodeWork(task, work, student=student).shown


def shown(language, code, name, **options):
    return sent(program(language, code), name, **options).files[0].text


@pytest.mark.parametrize(
    ("language", "name", "code"),
    [
        ("python", "Max Müller", "mean = total // max(n, 1)\n"),
        ("python", "Max Müller", 'print("http://max", "# max", max(a))  # the max of them\n'),
        ("python", "Max Müller", 'def f(a):\n    """\n    >>> f(max(1, 2))\n    """\n'),
        ("python", "Max Müller", 'print(x % 482913, "482913", 1.482913)\n'),
        ("python", "Max Müller", "student_id = 482913\nseed(student_id)\n"),
        ("python", "Max Value", 'max_value = max(value)\nprint("Max value:", max_value)\n'),
        ("python", "Bob Ng", 'assert is_palindrome("bob")\nbob = 1\n'),
        ("python", "Grace Period", "loan.grace_period = 3\n"),
        ("java", "Max Value", "class A { int m = Integer.MAX_VALUE, maxValue; }"),
        ("java", "Li Long", "class A { Long li; long x = Long.max(li, 1); }"),
        ("c", "Li Long", "#if defined(LONG)\n#pragma pack(long)\n#endif\nlong li, f(li, long);\n"),
        ("c", "Max Müller", '#define S(max) #max\n#undef max\nchar *s = "/*"; int max; // */\n'),
        ("cpp", "Max Müller", 'auto s = R"(// max)"; int m = std::max(1, 2);\n'),
    ],
)
def test_code_is_left_alone(language, name, code):
    assert shown(language, code, name) == code


@pytest.mark.parametrize(
    ("language", "code"),
    [
        *(
            ("python", f"def f():\n    {prefix}{quote}Max try, @{quote}\n")
            for prefix in ("", "r", "f", "u")
            for quote in ('"""', "'''", '"', "'")
        ),
        ("python", 'def f(): "Max try, @"\n'),
        ("python", '("Max try, @")\n'),
        ("python", "x = 1  # Max try, @\n"),
        ("c", "int x; /* Max try,\n @ */"),
        ("c", "#include <stdio.h> // Max try, @\n"),
        ("c", "#if 0\nMax try, @\n#endif\n"),
        ("java", "/** Max try, @ */ class A {}"),
    ],
)
def test_names_go_from_comments_and_docstrings(language, code):
    expected = code.replace("Max", "STUDENT").replace("@", "STUDENT STUDENT")
    assert shown(language, code.replace("@", "muller 482913"), "Max Müller") == expected


@pytest.mark.parametrize(
    ("language", "name", "before", "after"),
    [
        ("python", "Max Value", '__author__ = "Max Value"', '__author__ = "STUDENT"'),
        ("python", "Max Ng", "__authors__ = [\n 'Max',\n]", "__authors__ = [\n 'STUDENT',\n]"),
        ("python", "Max Ng", "max(a)  # author: max", "max(a)  # author: STUDENT"),
        ("python", "Max Ng", 'print("\\nNg, Max 482913")', 'print("\\nSTUDENT STUDENT")'),
        ("python", "Max Ng", 'print(f"By Max {max(a)}")', 'print(f"By STUDENT {max(a)}")'),
        ("python", "Max Ng", 'mail("mm@uni.example")', 'mail("STUDENT")'),
        ("python", "Max Ng", "student_id = 482913", "student_id = 0"),
        ("python", "Ada King Lovelace", 'print("Ada Lovelace")', 'print("STUDENT")'),
        ("python", "राहुल शर्मा", '"""राहुल शर्मा"""  # राहुल', '"""STUDENT"""  # STUDENT'),
        ("python", "李明", "# 作者李明", "# 作者STUDENT"),
        ("python", "José Núñez", "# Jose\u0301 NUNEZ", "# STUDENT"),
        ("c", "Li Long", "long li; // Li Long", "long li; // STUDENT"),
        ("c", "Li Long", '#define AUTHOR "Li"\n', '#define AUTHOR "STUDENT"\n'),
        ("python", "Max Ng", "STUDENT, max_ng, MaxNg = a", "STUDENT, STUDENT2, STUDENT3 = a"),
    ],
)
def test_signatures_go(language, name, before, after):
    assert shown(language, before, name) == after


def test_canvas_joins_the_names():
    code = '"""Ada Lovelace"""\n# Ada\'s loop\nprint("Lovelace, Ada", love)\n'
    expected = '"""STUDENT"""\n# STUDENT\'s loop\nprint("STUDENT", love)\n'
    assert shown("python", code, "lovelaceada", platform="canvas") == expected


def test_what_the_task_asks_for_stays():
    task = Assignment("task", "Write `john_smith`.", (IoTest("1", "", "Hi\nJohn Smith\n"),))
    code = 'def john_smith():\n    print("John Smith")\n'
    assert shown("python", code, "John Smith", task=task) == code
    code = 'Book(author="John Smith")\n'
    assert shown("python", code, "John Doe", task=task) == code


@pytest.mark.parametrize(
    ("language", "before", "after"),
    [
        ("python", {"maxmüller_lab.py": "x"}, {"STUDENT_lab.py": "x"}),
        ("python", {"max.py": "", "a.py": "import max"}, {"max.py": "", "a.py": "import max"}),
        ("java", {"Muller.java": "class Muller {}"}, {"STUDENT.java": "class STUDENT {}"}),
        (
            "c",
            {"max.h": "", "muller.c": '#include "max.h"\n'},
            {"STUDENT.h": "", "STUDENT2.c": '#include "STUDENT.h"\n'},
        ),
    ],
)
def test_files_and_the_code_that_names_them_agree(language, before, after):
    work = Program(language, tuple(File(*each) for each in before.items()))
    assert {file.name: file.text for file in sent(work, "Max Müller").files} == after


LINES = [
    "total = total // max(value, 1) + 482913",
    "max_value = len('# max // value') + total",
    "li, long = total, len(r'max\\'value')",
    "total += len(f'{max(1, 2)} li')  # Li Long, Max Value",
    "'''Max Value,\nLi Long'''",
    'R"Li"',
    "li_long = LiLong = STUDENT = 2; LiLong += 1; total += li_long * LiLong - STUDENT",
]


@settings(max_examples=40, derandomize=True)
@given(st.lists(st.sampled_from(LINES)), st.sampled_from(["Max Value", "Li Long", "R Li"]))
def test_the_program_computes_the_same(lines, name):
    code = "\n".join(["total = value = 7", *lines])
    results = [{}, {}]
    for text, names in zip((code, shown("python", code, name)), results, strict=True):
        exec(compile(ast.parse(text), "", "exec"), names)
        assert text.count("\n") == code.count("\n")
    assert results[0]["total"] == results[1]["total"]
