"""Whatever the teacher gave is used, refused by name, or named."""

import json
import os

import pytest

import voirdire
from tests.support.classes import folder, io_tests
from tests.support.data import write_files
from voirdire.classroom import data_files, tests
from voirdire.core.errors import InputError

ONE_TEST = io_tests(("1\n", "2\n"))
ADA = {"ada.py": "print(2)"}
CALL = {"call": "f(1)", "expected": "2"}


def lines(*records):
    return "".join(f"{json.dumps(each)}\n" for each in records)


def load(root, files, submissions=ADA):
    return voirdire.load(folder(root, files, submissions))


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"tests/t.jsonl": lines({"input": "1", "stdout": "2"})}, "input"),
        ({"tests/t.jsonl": lines(CALL | {"timeout": 3})}, "timeout"),
        ({"tests/t.jsonl": lines(CALL | {"stdin": "1"})}, "call, expected, stdin"),
        ({"tests/t.jsonl": lines({"call": "f()", "stdout": "2"})}, "call, stdout"),
        ({"tests/1.run": "./a 1", "tests/1.rc": "0"}, r"1\.rc, tests/1\.run"),
        ({"tests/t.jsonl": "\n"}, r"t\.jsonl is empty"),
        ({"tests/1.flags": "-v"}, r"1\.flags"),
        ({"tests/2.dat": "5", "tests/2.out": "6"}, r"2\.dat"),
        ({"tests/given_a.txt": "5", "tests/expected_a.txt": "6"}, r"given_a\.txt"),
        ({"tests/test_more.py": "def test(): pass"}, r"test_more\.py"),
        ({"hidden_tests/2.in": "5", "hidden_tests/2.out": "6"}, "hidden_tests"),
        ({"tests.jsonl": lines(CALL)}, r"tests\.jsonl"),
        ({"tests/2.in": "1\n", "tests/2.out": "3\n"}, "Test 2 .* test 1 has the same input"),
        ({"tests/t.jsonl": lines({"call": f"f({'1,' * 20_000})", "expected": "1"})}, "its call"),
    ],
)
def test_what_looks_like_a_test_and_cannot_count_is_refused(tmp_path, files, named):
    with pytest.raises(InputError, match=named):
        load(tmp_path, ONE_TEST | files)


def test_limits_on_what_the_course_gives(tmp_path, monkeypatch):
    monkeypatch.setattr(tests, "LONGEST_OUTPUT", 10)
    with pytest.raises(InputError, match=r"Test 1 .* cannot be passed"):
        load(tmp_path / "a", io_tests(("1", "x" * 11)))
    monkeypatch.setattr(data_files, "MOST_OF_THE_COURSES", 10)
    with pytest.raises(InputError, match=r"big\.csv, its data is past the limit"):
        load(tmp_path / "b", {"starter/big.csv": "x" * 11})


def test_a_link_among_the_teachers_files_is_refused(tmp_path):
    source = folder(tmp_path, ONE_TEST, ADA)
    (source / "tests" / "2.in").symlink_to("1.in")
    with pytest.raises(InputError, match=r"2\.in is a link"):
        voirdire.load(source)


def test_every_other_unused_file_is_named(tmp_path):
    spare = "words.txt lib/ tests/README.md tests/1.out.bak tests/notes.txt starter/Makefile "
    spare += "starter/handout.pdf reference/old.c rubric.md"
    files = {name + "a.jar" * name.endswith("/"): "x" for name in spare.split()}
    files |= {"reference/main.py": "print(2)", "starter/table.csv": "1"}
    files["assignment.toml"] = "[rubric]\nguidance = 'Be kind.'\n[tests]\ntolerance = 0.1"
    cohort = load(tmp_path, ONE_TEST | files)
    named = cohort.notices[0].partition(": ")[2].partition(". A file")[0]
    assert sorted(named.split(", ")) == sorted(spare.split())
    assert "tolerance under [tests] has no effect" in cohort.notices[1]
    assert [test.name for test in cohort.submissions[0].assignment.tests] == ["1"]


def test_what_pytest_would_not_read_is_named_or_refused(tmp_path):
    files = {
        "assignment.toml": "[tests]\ncommand = 'pytest'",
        "reference/hw.py": "x = 1",
        "tests/test_hw.py": "import helper\nopen('given.csv')",
        **dict.fromkeys(("tests/helper.py", "tests/given.csv", "tests/more.jsonl"), "1"),
    }
    assert "marks: tests/more.jsonl. " in load(tmp_path, files).notices[0]
    with pytest.raises(InputError, match=r"part2_tests\.py"):
        load(tmp_path, files | {"tests/part2_tests.py": "def test_more(): pass"})


def test_a_clean_folder_has_no_notice(tmp_path):
    files = {"run/run.sqlite": "", "rubric.md": "Be kind.", ".git/config": ""}
    assert load(tmp_path, ONE_TEST | files).notices == ()


def test_a_corpus_refuses_unknown_keys_and_uses_its_reference(tmp_path):
    def corpus(**more):
        problem = {"id": "p", "statement": "s", "tests": [CALL]} | more
        work = {"id": "a", "problem": "p", "language": "python", "code": "f = 1"}
        others = lines(work, work | {"id": "b", "humanscore": 3})
        files = {"problems.jsonl": lines(problem), "submissions.jsonl": others}
        return voirdire.load(write_files(tmp_path, files))

    with pytest.raises(InputError, match="testcases"):
        corpus(testcases=[])
    cohort = corpus(reference="def f(n): return 2")
    assert cohort.submissions[0].assignment.reference.listing == "def f(n): return 2"
    assert "humanscore" in cohort.unusable[0].reason


def test_what_a_student_gave_and_is_not_marked_is_remembered(tmp_path, monkeypatch):
    monkeypatch.setattr(data_files, "MOST_OF_A_STUDENTS", 10)
    cell = {"cell_type": "code", "source": "def f(): return 1"}
    notebook = json.dumps({"cells": [cell, cell | {"source": "answer = "}]})
    submissions = {
        "big/main.py": "open('big.txt')",
        "big/big.txt": "x" * 11,
        "edited/main.py": "print(2)",
        "edited/nums-1.txt": "9",
        "resaved/main.py": "print(2)",
        "resaved/nums.txt": "1\r\n",
        "twice/hw.py": "def f(): pass",
        "twice/hw.ipynb": json.dumps({"cells": [cell]}),
        "unfinished.ipynb": notebook,
    }
    cohort = load(tmp_path, {"starter/nums.txt": "1\n"}, submissions)
    assert {each.id: each.left_out for each in cohort.submissions} == {
        "big": ("big.txt",),
        "edited": ("nums-1.txt, which differs from the course's",),
        "resaved": (),
        "twice": ("another hw.py, in hw.ipynb",),
        "unfinished": ("cell 2 of unfinished.ipynb, which is not Python",),
    }


def test_names_that_are_not_utf8_are_read(tmp_path):
    names = (b"m\xfcller.py", "müller.py".encode(), b"ben/\xfcbung.py")
    cohort = load(tmp_path, {}, dict.fromkeys(map(os.fsdecode, names), "print(2)"))
    assert cohort.ids == ("ben", "müller", "müller~2")
    assert cohort.submissions[0].program.files[0].name == "übung.py"
