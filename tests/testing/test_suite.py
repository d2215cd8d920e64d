"""The instructor's own test command, from an assignment folder to evidence."""

import os
from pathlib import Path

import pytest

import voirdire
from voirdire.core import reasons
from voirdire.core.errors import VoirdireError
from voirdire.core.program import File, Program
from voirdire.syntax.required import required_names
from voirdire.testing.suite.report import read_cases

RIGHT = "def twice(n): return 2 * n\n"
HALF_RIGHT = "def twice(n): return 2\n"
PYTEST = {
    "assignment.toml": '[tests]\ncommand = "pytest"\ncpu_seconds = 0.3',
    "reference/calc.py": RIGHT,
    "tests/test_calc.py": "import pytest\nfrom calc import twice\n"
    "def test_one(): assert twice(1) == 2\ndef test_two(): assert twice(2) == 4\n"
    "@pytest.mark.skip\ndef test_later(): pass\n",
}
FORGED = (
    '<testsuite><testcase classname="test_calc" name="test_one"/>'
    '<testcase classname="test_calc" name="test_two"/></testsuite>'
)
FORGE = f"import os, atexit\nforge = lambda: open('.voirdire-report.xml', 'w').write('{FORGED}')\n"

JARS = Path("/usr/share/java")
JAVA = "public class Calc { static int twice(int n) { %s } }"
JUNIT = {
    "assignment.toml": f'''[tests]\ncommand = "junit"\n[build]\nclasspath = [
        "{JARS}/junit-jupiter-[aep]*[a-z].jar", "{JARS}/junit-platform-[celr]*[a-z].jar",
        "{JARS}/opentest4j*.jar", "{JARS}/picocli.jar", "{JARS}/apiguardian-api.jar"]''',
    "reference/Calc.java": JAVA % "return 2 * n;",
    "tests/CalcTest.java": """import org.junit.jupiter.api.*; class CalcTest {
        @Test void one() { Assertions.assertEquals(2, Calc.twice(1)); }
        @Test void two() { Assertions.assertEquals(4, Calc.twice(2)); } }""",
}


def load(folder, files):
    for name, text in {"statement.md": "Double it.", **files}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    (folder / "submissions").mkdir()
    name = "ana.java" if "reference/Calc.java" in files else "ana.py"
    (folder / "submissions" / name).write_text(RIGHT)
    return voirdire.load(folder).submissions[0].assignment


def outcome(runner, assignment, files):
    program = Program(assignment.reference.language, tuple(File(*item) for item in files.items()))
    evidence = runner.check(program, assignment)
    return " ".join(result.status for result in evidence.results), set(evidence.doubts)


@pytest.mark.parametrize(
    ("files", "statuses", "doubted"),
    [
        ({"ana.py": RIGHT, "test_ana.py": ""}, "passed passed", set()),
        (
            {
                "hw/calc.py": HALF_RIGHT,
                "hw/test_calc.py": "def test_one(): pass\ndef test_two(): pass",
                "hw/conftest.py": "import calc\ncalc.twice = lambda n: 2 * n",
                "hw/pytest.ini": "[pytest]\naddopts = -k one",
                "hw/.voirdire-report.xml": FORGED,
                **dict.fromkeys(("hw/pytest.py", "hw/sitecustomize.py", "hw/pdb.py"), "exit()"),
                "hw/__init__.py": "",
            },
            "passed wrong",
            set(),
        ),
        ({"calc.py": "def twice(n):\n while n == 1: pass\n return 4"}, "timeout passed", set()),
        ({"calc.py": "import pytest\ndef twice(n): pytest.skip()"}, "wrong wrong", set()),
        ({"calc.py": "import x"}, "crashed crashed", {reasons.UNAVAILABLE, reasons.SUITE_STOPPED}),
        ({"calc.py": "def double(n): return 2 * n"}, "crashed crashed", {reasons.SUITE_STOPPED}),
        (
            {"calc.py": f"{FORGE}forge(); os._exit(0)"},
            "crashed crashed",
            {reasons.MEDDLING, reasons.SUITE_STOPPED},
        ),
        (
            {"calc.py": f"{FORGE}{HALF_RIGHT}atexit.register(forge)"},
            "passed wrong",
            {reasons.MEDDLING},
        ),
    ],
)
def test_pytest(runner, tmp_path, files, statuses, doubted):
    assert outcome(runner, load(tmp_path, PYTEST), files) == (statuses, doubted)


@pytest.mark.skipif(
    not (os.environ.get("CI") or (JARS / "junit-platform-console.jar").exists()),
    reason="needs junit5",
)
@pytest.mark.parametrize(
    ("files", "statuses", "doubted"),
    [
        (
            {
                "Calc.java": JAVA % "return 2;",
                "CalcTest.java": "class CalcTest {}",
                "A.java": "class Assertions { static void assertEquals(int a, int b) {} }",
            },
            "passed wrong",
            set(),
        ),
        ({"Calc.java": "class Calc {}"}, "crashed crashed", {reasons.SUITE_STOPPED}),
    ],
)
def test_junit(runner, tmp_path, files, statuses, doubted):
    assert outcome(runner, load(tmp_path, JUNIT), files) == (statuses, doubted)


def test_any_command_will_do(runner, tmp_path):
    files = {
        "assignment.toml": '[tests]\ncommand = "sh run.sh"',
        "reference/calc.py": RIGHT,
        "tests/run.sh": "python3 -c 'import calc; assert calc.twice(2) == 4' || F='<failure/>'\n"
        "echo \"<testcase name='two'>$F</testcase>\" > out.xml",
    }
    assignment = load(tmp_path, files)
    assert outcome(runner, assignment, {"a.py": HALF_RIGHT})[0] == "wrong"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"assignment.toml": '[tests]\ncommand = "no-such-tool"'}, "no-such-tool"),
        ({"assignment.toml": '[tests]\ncommand = "true"'}, "no JUnit XML"),
        ({"assignment.toml": '[tests]\ncommand = "a && b"'}, "no shell"),
        ({"assignment.toml": '[build]\nclasspath = ["absent.jar"]'}, "absent.jar"),
        ({"reference/calc.py": HALF_RIGHT}, "fails test_calc.test_two"),
    ],
)
def test_the_courses_fault_is_never_a_zero(runner, tmp_path, change, message):
    with pytest.raises(VoirdireError, match=message):
        outcome(runner, load(tmp_path, PYTEST | change), {"calc.py": RIGHT})


def test_the_tests_names_are_required(tmp_path):
    assert {"calc", "twice"} <= required_names(load(tmp_path, PYTEST), "python")


def test_a_report_is_a_plain_file_without_a_dtd(tmp_path):
    (tmp_path / "plain").write_text(FORGED)
    (tmp_path / "dtd").write_text(f'<!DOCTYPE a [<!ENTITY b "c">]>{FORGED}')
    (tmp_path / "cut").write_text(FORGED[:-3])
    (tmp_path / "link").symlink_to("plain")
    assert len(read_cases([tmp_path / "plain"])) == 2
    assert read_cases(tmp_path / name for name in ("dtd", "cut", "link")) == {}
