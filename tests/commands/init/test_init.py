import json

import pytest

import voirdire
from tests.support.command import run
from tests.support.data import write_files
from tests.support.downloads import LAYOUTS, make_download
from tests.support.server import ScriptedServer
from voirdire.classroom.loading import load_any
from voirdire.commands.grade.session import check_gradable
from voirdire.commands.init.rubric import read_rubric
from voirdire.core.assignment import CallTest, IoTest
from voirdire.core.errors import InputError

RIGHT = "print(2 * int(input()))\n"
CLASS = {"Ada Lovelace": RIGHT, "Bo Li": None}
FILES = {"task.md": "Double it.", "t/1.in": "4\n", "t/1.out": "8\n"}
RUBRICS = {
    "list.md": "# HW 1 (10 points)\n- **Output** (7 marks): right\n  - partly (3 marks)\n"
    "- Naming: 3 pts\n- Total: 10",
    "headings.md": "# Rubric\n## Output [7]\n- all: 7 points\n- some: 3 points\n## Naming (3%)",
    "table.md": "| # | Criterion | Marks |\n|-|-|-|\n| 1 | Output | 7 |\n| 2 | Naming | 3 |",
    "plain.txt": "1. Output - 7\r\n2. 3 marks: Naming",
    "sheet.csv": "\ufeffCriterion;Points;Notes\r\nOutput;3,5;a, b\r\nNaming;1,5;\r\nTotal;5;",
    "order.csv": "Description,Marks,Criterion\nright,7,Output\nclear,3,Naming",
    "bare.csv": "Output,7\nNaming,3",
}


def assignment_of(folder):
    return voirdire.load(folder).submissions[0].assignment


def start(tmp_path, files=FILES, **options):
    write_files(tmp_path, files)
    download = make_download("canvas", tmp_path / "d.zip", CLASS)
    return voirdire.init(download, out=tmp_path / "hw", statement=tmp_path / "task.md", **options)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", ["download", "download.zip"])
def test_who_is_who_is_kept(tmp_path, layout, name):
    download = make_download(layout, tmp_path / name, CLASS)
    result = voirdire.init(download, out=tmp_path / "hw")
    before = load_any(download)
    assert result.cohort.unusable == before.unusable
    assert result.cohort.submissions[0].student == before.submissions[0].student is not None
    assert "statement.md" in result.to_do[0]


def test_nothing_is_overwritten(tmp_path):
    own = {"statement.md": "Mine.", "assignment.toml": "# mine", "tests/1.out": "1"}
    write_files(tmp_path / "hw", own)
    result = start(tmp_path, tests=tmp_path / "t")
    assert {name: (tmp_path / "hw" / name).read_text() for name in own} == own
    assert sum("not copied" in note for note in result.notes) == 2


@pytest.mark.parametrize("name", RUBRICS)
def test_rubrics_as_teachers_write_them(tmp_path, name):
    criteria = read_rubric(write_files(tmp_path, {name: RUBRICS[name]}) / name)
    assert [(each.name, each.marks) for each in criteria] == [("Output", 7), ("Naming", 3)]


def test_a_criterion_without_marks_is_not_dropped(tmp_path):
    write_files(tmp_path, {"r.csv": "Criterion,Marks\nOutput,n/a\nNaming,3"})
    with pytest.raises(InputError, match="'Output' has no number"):
        read_rubric(tmp_path / "r.csv")


def test_reads_count_only_once_approved(tmp_path):
    files = FILES | {"r.md": "- Output (7)\n- Method (2)\n- Naming (1)"}
    folder = start(tmp_path, files, tests=tmp_path / "t", rubric=tmp_path / "r.md").folder
    with pytest.raises(InputError, match="does not say what it reads"):
        check_gradable(voirdire.load(folder), has_marker=True)
    draft = folder / "drafts/reads.toml"
    draft.write_text(draft.read_text().replace('Method = "view"', 'Method = "original"'))
    assert not voirdire.init(folder, approve=True).to_do
    reads = [each.reads for each in assignment_of(folder).rubric.criteria]
    assert reads == ["tests", "original", "original"]
    assert "# pass_mark" in (folder / "assignment.toml").read_text()


def test_the_command_names_a_test_that_the_reference_fails(tmp_path, runner):
    write_files(tmp_path, FILES | {"t/2.in": "1", "t/2.out": "3", "ref.py": RIGHT})
    make_download("moodle", tmp_path / "d.zip", CLASS)
    options = ("--out", "hw", "--statement", "task.md", "--tests", "t", "--reference", "ref.py")
    shown = run("init", "d.zip", *options, cwd=tmp_path, status=2).stdout
    assert "fails test 2" in shown
    assert "bo-li-1002" in shown


@pytest.mark.parametrize(
    ("reference", "inputs", "kept"),
    [
        (
            "import os\nn = int(input())\nprint([2 * n, 'x' * 5000, os.urandom(8)][n % 3])",
            ["3", "3\n", "1", "2", "word"],
            IoTest("drafted-1", "3\n", "6\n"),
        ),
        (
            "def double(n):\n    return [2 * n] if n else object()",
            ["double(3)", "double(0)", "double("],
            CallTest("drafted-1", "double(3)", "[6]"),
        ),
    ],
)
def test_drafted_tests_await_approval(tmp_path, runner, reference, inputs, kept):
    sent = []

    def answer(body):
        sent.append(json.dumps(body))
        return json.dumps({"inputs": inputs})

    with ScriptedServer(answer) as server:
        model = {"model": "openai/scripted", "connection": voirdire.Connection(server.url)}
        files = FILES | {"ref.py": reference}
        folder = start(tmp_path, files, reference=tmp_path / "ref.py", **model).folder
    assert ["2 *" in each or "ovelace" in each for each in sent] == [False]
    assert assignment_of(folder).tests == ()
    assert not voirdire.init(folder, approve=True).faults
    assert assignment_of(folder).tests == (kept,)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("- Output (9 marks)\n- Deduct 2 marks if it is late", "takes marks off"),
        ("- Output (9 marks)\n- No comments (-2 marks)", "takes marks off"),
        ("Output is worth 7 marks and naming 3 marks.", "gives several marks"),
        ("- Output: 7\n- Naming is for the other three\n- Total: 10", "add up to 7"),
    ],
)
def test_a_rubric_that_would_be_misread_is_refused(tmp_path, text, complaint):
    with pytest.raises(InputError, match=complaint):
        read_rubric(write_files(tmp_path, {"rubric.md": text}) / "rubric.md")


def test_a_rubric_in_sentences(tmp_path):
    text = "Output is worth 70%: lose 5% a test.\nMethod counts for 30%.\nTotal: 20 marks"
    criteria = read_rubric(write_files(tmp_path, {"rubric.md": text}) / "rubric.md")
    assert [(each.name, each.marks) for each in criteria] == [("Output", 70), ("Method", 30)]


def test_a_rubrics_levels_keep_their_headings(tmp_path):
    sheet = "Criterion,Weight,Good,Poor\nResults,60%,all right,few\nStyle,40%,clean,\n"
    criteria = read_rubric(write_files(tmp_path, {"r.csv": sheet}) / "r.csv")
    assert [each.description for each in criteria] == ["Good: all right; Poor: few", "clean"]
