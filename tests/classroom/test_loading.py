import json
from collections import Counter

import pytest

import voirdire
from tests.support.data import EXAMPLE, program, write_files
from voirdire.classroom.cohort import Cohort
from voirdire.core.assignment import Assignment, CallTest, IoTest, Submission
from voirdire.core.errors import InputError
from voirdire.media.code import CODE

BASE = {"statement.md": "A task.", "submissions/ada.py": "print(1)\n"}


def load(tmp_path, files):
    return voirdire.load(write_files(tmp_path, BASE | files))


def test_the_example_has_each_kind_in_each_language(runner):
    for submission in voirdire.load(EXAMPLE).submissions:
        evidence = runner.check(submission.program, submission.assignment)
        kind = "right" if evidence.passed == 6 else "wrong" if evidence.compiled else "broken"
        assert submission.id == f"{submission.program.language}-{kind}"


def test_bad_submissions_are_named_and_stop_nobody(tmp_path):
    (tmp_path / "submissions").mkdir()
    (tmp_path / "submissions/link.py").symlink_to(tmp_path / "statement.md")
    bad = {
        "empty.py": "",
        "binary.c": bytes(range(256)),
        "huge.py": "x\n" * 10**6,
        "essay.pdf": "%",
    }
    cohort = load(tmp_path, {f"submissions/{name}": content for name, content in bad.items()})
    reasons = {each.id: each.reason for each in cohort.unusable}
    words = {"empty": "empty", "binary": "binary", "huge": "limit", "essay": "no", "link": "link"}
    for name, word in words.items():
        assert word in reasons[name]
    assert [each.id for each in cohort.submissions] == ["ada"]


def test_a_submission_of_many_files(tmp_path):
    names = ["main.c", "lib/list.c", "lib/list.h", "notes.txt", "__MACOSX/._main.c", ".git/x.c"]
    cohort = load(tmp_path, {f"submissions/bo/{name}": "int x;" for name in names})
    assert [file.name for file in cohort.submissions[1].program.files] == [
        "lib/list.c",
        "lib/list.h",
        "main.c",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_encodings(tmp_path, encoding):
    code = "print('olá')\n"
    cohort = load(tmp_path, {"submissions/ada.py": code.encode(encoding)})
    assert cohort.submissions[0].program.listing == code


def test_a_course_can_name_its_encoding(tmp_path):
    code = "print('满分')\n"
    files = {"submissions/ada.py": code.encode("gbk"), "assignment.toml": 'encoding = "gbk"'}
    assert load(tmp_path, files).submissions[0].program.listing == code


@pytest.mark.parametrize(
    "names",
    [
        ("1.in", "1.out"),
        ("1.IN", "1.ans"),
        ("input1.txt", "output1.txt"),
        ("input/1.txt", "expected/1.txt"),
        ("1/input.txt", "1/expected_output.txt"),
        ("out-of-range.in", "out-of-range.out"),
        ("in-order.in", "in-order.out"),
    ],
)
def test_pairs_of_test_files(tmp_path, names):
    cohort = load(tmp_path, {f"tests/{names[0]}": "2\r\n", f"tests/{names[1]}": "4\r\n"})
    (test,) = cohort.submissions[0].assignment.tests
    assert test == IoTest(test.name, "2\n", "4\n")


def test_calls_and_a_rubric(tmp_path):
    files = {
        "tests/calls.jsonl": '{"call": "f(1)", "expected": "[2]"}\n\n',
        "assignment.toml": '[[rubric.criteria]]\nname = "style"\nmarks = 5',
    }
    assignment = load(tmp_path, files).submissions[0].assignment
    assert (assignment.tests, assignment.rubric.total) == ((CallTest("1", "f(1)", "[2]"),), 5)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"assignment.toml": "[tests]\ncpu_second = 1"}, "tests.cpu_second"),
        ({"assignment.toml": "[tests"}, "not valid TOML"),
        ({"tests/1.in": "1"}, "no expected output"),
        ({"tests/calls.jsonl": '\n{"call": "f()", "expected": "g()"}'}, "line 2"),
        ({"statement.md": ""}, "statement.md"),
    ],
)
def test_the_teachers_mistakes_are_named(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, files)


def test_a_corpus_with_a_bad_line_and_a_project(tmp_path):
    code = "// ===== File: A.java =====\nclass A {}\n// ===== File: B.java =====\nclass B {}\n"
    row = {"id": 7, "problem": "p", "language": "Java", "code": code}
    files = {
        "problems.jsonl": '{"id": "p", "statement": "s"}',
        "submissions.jsonl": f"{json.dumps(row)}\n{{",
    }
    cohort = voirdire.load(write_files(tmp_path, files))
    project = cohort.submissions[0].program
    assert ([file.name for file in project.files], project.listing) == (["A.java", "B.java"], code)
    assert cohort.unusable[0].id == "submissions.jsonl, line 2"


def test_a_sample_is_seeded_and_keeps_the_shares():
    population = [
        Submission(f"{language}{n}", Assignment(f"p{n % 5}", ""), program(language, "x"))
        for language, count in (("c", 600), ("java", 300), ("python", 100))
        for n in range(count)
    ]

    def sample(submissions, size, seed):
        return [each.origin for each in CODE.items_of(Cohort("", submissions)).sample(size, seed)]

    drawn = sample(population, 100, seed=1)
    assert drawn == sample(population[::-1], 100, seed=1) != sample(population, 100, seed=2)
    strata = Counter((each.program.language, each.assignment.id) for each in set(drawn))
    assert {(language, n) for (language, _), n in strata.items()} == {
        ("c", 12),
        ("java", 6),
        ("python", 2),
    }
