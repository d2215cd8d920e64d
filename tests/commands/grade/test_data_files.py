"""Data lies beside a program, and gives a student no hold on the tests."""

import zipfile

import voirdire
from tests.support.classes import fates, graded, io_tests

SUM_FILE = "print(sum(map(int, open(input()).read().split())))"
JAVA = """public class Main { public static void main(String[] a) throws Exception {
    var in = new java.util.Scanner(Main.class.getResourceAsStream("/nums.txt"));
    System.out.println(in.nextInt() + in.nextInt() + in.nextInt()); } }"""
C = """#include <stdio.h>
#include "%s"
int main(void) { int a, b, c; fscanf(fopen("nums.txt", "r"), "%%d %%d %%d", &a, &b, &c);
    printf("%%d", ADD(a, ADD(b, c))); }"""
ADD = "#define ADD(a, b) ((a) + (b))\n"


def test_the_courses_data_wins_and_a_students_is_only_data(tmp_path, runner):
    files = io_tests(("nums.txt\n", "6\n")) | {
        "starter/nums.txt": "1 2 3",
        "starter/add.inc": ADD,
        "starter/answer.txt": "",
        "words.txt": "6",
    }
    submissions = {
        "plain.py": SUM_FILE,
        "tampers/main.py": SUM_FILE,
        "tampers/nums.txt": "9",
        "nested/src/main.py": "import os\n"
        "print(len(open(os.path.dirname(__file__) + '/d.txt').read() + open('d.txt').read()))",
        "nested/src/d.txt": "abc",
        "hands_in/main.py": "print(len(open('answer.txt').read()))",
        "hands_in/answer-1.txt": "abcdef",
        "loads/main.py": "exec(open('code.txt').read())",
        "loads/code.txt": "print(2 * 3)",
        "evaluates/main.py": "print(eval('1 + 2 + 3'))",
        "evaluates/notes.txt": "unused",
        "misplaced.py": "try: print(open('words.txt').read())\nexcept OSError: print(0)",
        "windows.py": "try: open('C:/hw/Nums.txt')\nexcept OSError: print('no file')",
        "Main.java": JAVA,
        "includes.c": C % "add.inc",
        "own_include/main.c": C % "mine.inc",
        "own_include/mine.inc": ADD,
    }
    assert fates(graded(tmp_path, files, submissions)) == {
        **dict.fromkeys(("plain", "tampers", "nested", "hands_in", "evaluates"), 100),
        **dict.fromkeys(("Main", "includes"), 100),
        **dict.fromkeys(("loads", "misplaced", "windows", "own_include"), "machine"),
    }


def test_a_table_of_answers_is_found_in_data_and_no_students_data_is_exported(tmp_path, runner):
    pairs = [(f"{n}\n", f"{n * n}\n") for n in (13, 25, 37, 49)]
    files = io_tests(*pairs, ("in.txt\n", "7\n")) | {"tests/in.txt": "7"}
    submissions = {
        "table/main.py": "import json\nq = input()\n"
        "print(json.load(open('t.json')).get(q) or open(q).read())",
        "table/t.json": '{"13": 169, "25": 625, "37": 1369, "49": 2401}',
    }
    assert fates(graded(tmp_path, files, submissions)) == {"table": "embeds_tests"}
    voirdire.export(tmp_path / "run", autograder=tmp_path / "class", out=tmp_path / "bundle")
    with zipfile.ZipFile(next((tmp_path / "bundle").glob("*.zip"))) as bundle:
        task = bundle.read("task.json").decode()
    assert "in.txt" in task
    assert "t.json" not in task


def test_under_a_command_data_configures_nothing_and_stands_for_no_output(tmp_path, runner):
    right = "def save(): open('out.txt', 'w').write(open('given.csv').read())\n"
    files = {
        "assignment.toml": "[tests]\ncommand = 'pytest'",
        "starter/given.csv": "7",
        "reference/hw.py": right,
        "tests/test_hw.py": "import hw\n"
        "def test_saves():\n    hw.save()\n    assert open('out.txt').read() == '7'\n",
    }
    submissions = {
        "own/hw.py": right.replace("given.csv", "mine.txt"),
        "own/mine.txt": "7",
        "own/pytest.ini": "[pytest]\naddopts = --collect-only",
        "exits/hw.py": f"{right}raise SystemExit",
        "bakes/hw.py": "def save(): pass",
        "bakes/out.txt": "7",
    }
    grades = graded(tmp_path, files, submissions).grades
    assert {each.id: each.score for each in grades} == {"own": 100, "exits": 100, "bakes": 0}
    assert [each.status for each in grades if each.score] == ["graded"] * 2
