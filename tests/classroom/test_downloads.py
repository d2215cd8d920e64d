import ast
import json
import stat
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import voirdire
from tests.support.data import write_files
from tests.support.downloads import LAYOUTS, make_download, zipped
from voirdire.classroom import archives, gathering
from voirdire.classroom.loading import load_any
from voirdire.core.assignment import Student
from voirdire.core.errors import InputError
from voirdire.languages.python.notebooks import notebook_code

CLASS = {"Ada Lovelace": "print(1)\n", "José Núñez": "print('é')\n".encode("utf-16"), "Bo Li": None}


def files_of(cohort):
    return {s.id: {f.name: f.text for f in s.program.files} for s in cohort.submissions}


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell, "outputs": ["secret"]} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "Hello"}, *code]})


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("place", ["submissions", "submissions.zip", "submissions/export.zip"])
def test_every_student_appears(tmp_path, layout, place):
    download = make_download(layout, tmp_path / place, CLASS)
    write_files(tmp_path, {"statement.md": "A task."})
    for cohort in (voirdire.load(tmp_path), load_any(download)):
        found = {each.student.platform_id: each.program.files for each in cohort.submissions}
        ada, jose = ("ada-lovelace", "josé-núñez") if layout == "repository" else ("1001", "1002")
        assert [(f.name, f.text) for f in found[ada] + found[jose]] == [
            ("main.py", "print(1)\n"),
            ("main.py", "print('é')\n"),
        ]
        (bo,) = cohort.unusable
        assert layout.startswith(bo.student.platform)
        assert "only essay.pdf" in bo.reason


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_class_of_one(tmp_path, layout):
    (only,) = load_any(make_download(layout, tmp_path / "d.zip", {"Bo Li": "x"})).submissions
    assert only.student.platform_id in ("1001", "bo-li")


def test_canvas_oddities(tmp_path):
    files = {
        "ada_LATE_11_999_main.py": "old",
        "ada_LATE_11_1000_main-1.py": "new",
        "team_1_12_1001_part-1.py": "one",
        "team_1_12_1002_part-2.py": "two",
        "cy_13_text.html": "<p>Sorry</p>",
        "LATE_anon_x7Kp_1003_2024_hw.py": "hidden",
        "__MACOSX/._ada_LATE_11_999_main.py": "\0",
        "by-email.py": "stray",
    }
    cohort = load_any(write_files(tmp_path, files))
    assert files_of(cohort) == {
        "ada-11": {"main.py": "old", "main-1.py": "new"},
        "team-1-12": {"part-1.py": "one", "part-2.py": "two"},
        "x7Kp": {"2024_hw.py": "hidden"},
        "by-email": {"by-email.py": "stray"},
    }
    assert cohort.submissions[0].student == Student("canvas", "11", "ada", late=True)
    assert "online-text" in cohort.unusable[0].reason


@pytest.mark.parametrize(
    "names",
    [
        ("ada_2024_1015_hw.py", "bo_2024_1016_hw.py"),
        ("ada_17_101_hw.py", "bo_18_101_hw.py"),
        ("lab_1_2_main.py", "lab_2_3_main.py"),
        ("submission_1/a.py", "submission_2/a.py"),
    ],
)
def test_plain_files_are_no_download(tmp_path, names):
    cohort = load_any(write_files(tmp_path, dict.fromkeys(names, "x")))
    assert [each.student for each in cohort.submissions] == [None, None]


def test_gradescope_groups_and_resubmissions(tmp_path):
    metadata = """
submission_9: {":submitters": [{":name": Ada, ":sid": 007}], ":created_at": 2025-01-02 09:00:00 Z}
submission_8:
  :submitters: [{":name": Ada, ":sid": 007}, {":name": Bo, ":sid": "8"}]
  :created_at: 2025-01-02 08:00:00.000000000 -08:00
submission_7: {":submitters": [{":name": Cy, ":sid": "9"}]}
"""
    files = {"submission_9/a.py": "old", "submission_8/a.py": "new"}
    cohort = load_any(write_files(tmp_path, files | {"submission_metadata.yml": metadata}))
    assert files_of(cohort) == {"ada-007": {"a.py": "new"}, "bo-8": {"a.py": "new"}}
    assert [each.id for each in cohort.unusable] == ["cy-9"]


def test_gradescope_metadata_as_csv(tmp_path):
    sheet = "First Name,Last Name,Student ID,Submission ID\nAda,L,7,9\nBo,Li,8,\n"
    files = {"submission_9/a.py": "x", "submission_metadata.csv": sheet}
    assert load_any(write_files(tmp_path, files)).ids == ("ada-l-7", "bo-li-8")


def test_a_students_zip_harms_nobody_else(tmp_path, monkeypatch):
    monkeypatch.setattr(gathering, "MOST_BYTES_EACH", 10_000)
    deep = {"main.py": "x"}
    for _ in range(4):
        deep = {"in.zip": zipped(deep)}
    project = {"hw/main.py": "x", "hw/build/lib/main.py": "x", "__MACOSX/hw/._main.py": "\0"}
    programs = {
        "good": {"a.zip": zipped({"b.zip": zipped(project)}), "n" * 250 + ".pdf": "%"},
        "nested": deep,
        "outside": {"a.zip": zipped({"../main.py": "x"})},
        "unzipped": {"a.zip": "not a zip"},
        "limit": {"a.zip": zipped({f"{n}.zip": zipped({"0": "0" * 6000}) for n in range(2)})},
    }
    cohort = load_any(make_download("canvas", tmp_path / "d.zip", programs))
    assert files_of(cohort) == {"good-1001": {"main.py": "x"}}
    assert [each.student.name in each.reason for each in cohort.unusable] == [True] * 4


@pytest.mark.parametrize("fault", ["outside", "link", "expands"])
def test_a_bad_download_is_refused(tmp_path, monkeypatch, fault):
    monkeypatch.setattr(archives, "MOST_BYTES", 100)
    member = zipfile.ZipInfo("../a.py" if fault == "outside" else "a.py")
    member.external_attr = (stat.S_IFLNK if fault == "link" else stat.S_IFREG) << 16
    content = zipped({member: "x" * (101 if fault == "expands" else 1)})
    with pytest.raises(InputError, match=fault):
        voirdire.load(write_files(tmp_path, {"statement.md": "A", "submissions/d.zip": content}))


def test_two_downloads_are_not_two_students(tmp_path):
    for name in ("a.zip", "b.zip"):
        make_download("moodle", tmp_path / name, CLASS)
    assert ["whole class" in each.reason for each in load_any(tmp_path).unusable] == [True, True]


def test_a_notebook_is_its_code(tmp_path):
    cells = ("%matplotlib inline\n!pip install x", "%%bash\nls (", "if 1:\n  !ls\n%time y = 2")
    cohort = load_any(write_files(tmp_path, {"ada.ipynb": notebook(*cells), "bo.ipynb": "{"}))
    assert files_of(cohort)["ada"]["ada.py"] == (
        "pass  # %matplotlib inline\npass  # !pip install x\n\n# %%bash\n# ls (\n\n"
        "if 1:\n  pass  # !ls\ny = 2\n"
    )
    assert "notebook" in cohort.unusable[0].reason


PYTHON = ["x = (7\n% 2\n!= 0)", "s = '''\n!a\n%time b\n'''", "y = 7 \\\n% 2", "t = '(' # it's ["]


@settings(max_examples=40)
@given(st.lists(st.sampled_from([*PYTHON, "!echo (it's", "%pwd", "a = !ls", "len?"]), min_size=1))
def test_magics_go_and_python_stays(lines):
    expected = "\n".join(line if line in PYTHON else "pass" for line in lines)
    code = notebook_code("a.ipynb", notebook("\n".join(lines))).text
    assert ast.dump(ast.parse(code)) == ast.dump(ast.parse(expected))


def test_a_decimal_comma_is_named(tmp_path):
    with pytest.raises(InputError, match=r"decimal comma. Write cpu_seconds = 2\.5"):
        load_any(write_files(tmp_path, {"assignment.toml": "[tests]\ncpu_seconds = 2,5"}))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_work_sent_another_way_joins_the_download(tmp_path, layout):
    alone = load_any(make_download(layout, tmp_path / "download.zip", CLASS))
    write_files(tmp_path, {"late.py": "print(3)\n"})
    assert files_of(load_any(tmp_path)) == files_of(alone) | {"late": {"late.py": "print(3)\n"}}


def test_a_late_attempt_replaces_the_one_before_whatever_its_files_are_called(tmp_path):
    files = {
        "ada_11_901_max.c": "old, and the longer",
        "ada_LATE_11_902_fixed.py": "new",
        "bo_12_903_ex.py": "old",
        "bo_12_904_ex-1.py": "new",
        "cy_13_905_max.py": "only",
        "cy_LATE_13_906_essay.pdf": "%PDF",
    }
    cohort = load_any(write_files(tmp_path, files))
    assert files_of(cohort) == {
        "ada-11": {"fixed.py": "new"},
        "bo-12": {"ex.py": "old", "ex-1.py": "new"},
        "cy-13": {"max.py": "only"},
    }
    assert [each.left_out for each in cohort.submissions] == [("max.c",), (), ("essay.pdf",)]
