"""Flat downloads: whose each file is, and which attempt counts."""

from datetime import datetime
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import voirdire
from tests.support.data import write_files
from tests.support.downloads import make_download, receipt, zipped
from voirdire.classroom.downloads import brightspace
from voirdire.classroom.loading import load_any
from voirdire.core.assignment import Student
from voirdire.core.errors import InputError

FIRST, SECOND = "attempt_2026-10-01-09-00-00", "attempt_2026-10-02-08-00-00"
RIGHT, WRONG = "print(2 * int(input()))\n", "print(0)\n"
TASK = {"statement.md": "Double it.", "tests/1.in": "21\n", "tests/1.out": "42\n"}


def read(folder, files):
    cohort = load_any(write_files(folder, files))
    return {
        each.id: ({file.name: file.text for file in each.program.files}, *each.left_out)
        for each in cohort.submissions
    } | {each.id: each.reason for each in cohort.unusable}


def loose(names):
    """A ~ stands for a space."""
    return {name.replace("~", " "): "import stack\nq = new Queue()\n" for name in names.split()}


def test_blackboard(tmp_path):
    odd = f"Lab_1_cy_{FIRST}_c5a1.py"
    files = {
        f"Lab_1_a_ng_{FIRST}.txt": receipt("Ada Ng", "a_ng", {}),
        f"Lab_1_a_ng_{FIRST}_main.py": "old",
        f"Lab_1_a_ng_{FIRST}_helper.py": "old",
        f"Lab_1_a_ng_{SECOND}_main.py": "new",
        f"Lab_1_bo_{FIRST}_main.py": "code",
        f"Lab_1_bo_{SECOND}_notes.txt": "later",
        f"Lab_1_cy_{FIRST}.txt": receipt("Cy Wu", "cy", {odd: "größe.py", "x9.py": "C:\\b#.py"}),
        odd: "one",
        "x9.py": "two",
        f"Lab_1_di_{FIRST}.txt": receipt("Di (Dee) Oz", "di", {}, "\ta: b.py\n\tb: x9.py"),
    }
    found = read(tmp_path, files)
    assert "only a receipt" in found.pop("di-dee-oz-di")
    assert found == {
        "ada-ng-a-ng": ({"main.py": "new"}, "helper.py"),
        "bo": ({"main.py": "code"}, "notes.txt"),
        "cy-wu-cy": ({"größe.py": "one", "b#.py": "two"},),
    }
    assert load_any(tmp_path).submissions[0].student == Student("blackboard", "a_ng", "Ada Ng")


@pytest.mark.parametrize(
    "name",
    [
        "Lab 1_{who}_attempt_{time}_a.py",
        "Lab 1_{who}_attempt_{time}/a.py",
        "{who}/Lab 1_{who}_attempt_{time}_a.py",
        "gradebook/Lab_1_{who}_attempt_{time}_a.py",
    ],
)
def test_blackboard_in_folders_and_without_receipts(tmp_path, name):
    times = {"old": "2026-09-30-23-00-00", "new": "2026-10-01-09-00-00"}
    files = {
        name.format(who=who, time=time): text
        for who, (text, time) in product(["u101", "u102"], times.items())
    }
    assert read(tmp_path, files) == dict.fromkeys(["u101", "u102"], ({"a.py": "new"},))


def test_blackboard_in_another_language(tmp_path):
    stem = "Opgave_s1_poging_2026-10-01-09-00-00"
    files = {f"{stem}.txt": "Naam: Zoë Ng (s1)\r\n".encode("utf-16"), f"{stem}_a.py": "x"}
    assert read(tmp_path, files) == {"zoë-ng-s1": ({"a.py": "x"},)}


@pytest.mark.parametrize("join", [" - ", "/"])
@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Sep 30, 2026 1159 PM", "Oct 1, 2026 1205 AM"),
        ("Oct 1, 2026 1205 AM", "Oct 1, 2026 105 AM"),
        ("Oct 1, 2026 9_30 AM", "Oct 1, 2026 12_00 PM"),
        ("Dec 9, 2026 4:17\u202fPM", "Jan 2, 2027 4:17\u202fPM"),
        ("9 October 2026 2359", "10 October 2026 0005"),
        ("30 maart 2026 905", "1 mei 2026 905"),
        ("30 juin 2026 9 h 05", "1 août 2026 9 h 05"),
        ("2026-09-30 2359", "2026-10-01 0900"),
    ],
)
def test_brightspace_takes_the_latest(tmp_path, join, earlier, later):
    files = {
        f"11-77 - Ada Ng-Li - {earlier}{join}a - b.py": "old",
        f"11-77 - Ada Ng-Li - {later}{join}a - b.py": "new",
        f"11-77 - Ada Ng-Li - {later}{join}c.py": "new",
        f"12-77 - Ada Ng-Li - {earlier}{join}c.py": "namesake",
        "index.html": "<html>",
    }
    assert read(tmp_path, files) == {
        "ada-ng-li-11": ({"a - b.py": "new", "c.py": "new"},),
        "ada-ng-li-12": ({"c.py": "namesake"},),
    }


@pytest.mark.parametrize(
    "name",
    [
        "11-77 - A00123_Mary_Ng_Oct {day}, 2026 900 AM_my_lab.py",
        "11-77 - A00123 - Mary Ng- {day} October 2026 900 AM - my_lab.py",
        "11-77 - A00123 Mary Ng - Oct. {day}, 2026 9-00 AM - my_lab.py",
    ],
)
def test_brightspace_sites_spell_names_differently(tmp_path, name):
    files = {name.format(day=9): "old", name.format(day=10): "new"}
    assert read(tmp_path, files) == {"a00123-mary-ng-11": ({"my_lab.py": "new"},)}


@settings(max_examples=40, derandomize=True)
@given(st.lists(st.datetimes(datetime(2000, 1, 1), datetime(2099, 1, 1)), min_size=1, max_size=4))
def test_brightspace_times_keep_their_order(tmp_path_factory, times):
    names = [
        f"1-2 - A - {t:%b} {t.day}, {t.year} {t.hour % 12 or 12}{t:%M %p} - a.py" for t in times
    ]
    folder = write_files(tmp_path_factory.mktemp("times"), dict.fromkeys(names, "x"))
    (found,) = brightspace.read(folder, sorted(folder.iterdir()))
    assert found.parts["a.py"].name == names[times.index(max(times))]


@pytest.mark.parametrize(
    ("names", "complaint"),
    [
        ([f"Lab {n}_{who}_{FIRST}_a.py" for n in "12" for who in "ab"], "several assignments"),
        ([f"{u}-{n} - A - Oct 1, 2026 900 AM/a.py" for n in "12" for u in "34"], "several assign"),
        ([f"1-2 - A - 0{day}-02-2026 0900/a.py" for day in "13"], "'01-02-2026' cannot be read"),
    ],
)
def test_what_is_ambiguous_is_refused(tmp_path, names, complaint):
    with pytest.raises(InputError, match=complaint):
        read(tmp_path, dict.fromkeys(names, "x"))


@pytest.mark.parametrize("layout", ["blackboard", "brightspace", "brightspace-flat"])
def test_two_downloads_are_not_two_students(tmp_path, layout):
    for name in ("a.zip", "b.zip"):
        make_download(layout, tmp_path / name, {"Ada": "x", "Bo": "y"})
    assert ["whole class" in each.reason for each in load_any(tmp_path).unusable] == [True, True]


@pytest.mark.parametrize("place", ["submissions.zip", "submissions/export.zip"])
@pytest.mark.parametrize(
    "names",
    [
        "ada_main.py ada_helper.py bo_main.py cy_main.py",
        "ada-q1.c ada-q2.c bo-q1.c",
        "part1_ada.py part2_ada.py part1_bo.py part2_bo.py",
        "Ada_Ng_Main.java Ada_Ng_Stack.java Bo_Li_Main.java",
        "ada_2026-10-01_0900_sum.py ada_2026-10-02_0900_sum.py bo_2026-10-01_1000_sum.py",
        "hw.s1001.sum.py hw.s1001.mean.py hw.s1002.sum.py",
        "ada_sum.py ada_mean.py bo_sum.py bo_mean.py cy_sum.py cy_mean.py",
        "ada_sum.py ada_stack.py bo_total.py",
        "ada_Calc.java ada_Queue.java bo_Sum.java",
        "ada.py ada(1).py bo.py",
        "ada_Oct~1,~2026~900~AM_sum.py ada_Oct~2,~2026~1015~PM_sum.py bo_Oct~1,~2026_sum.py",
        "s10011_sum.py s10011_scratch.py s10022_lab.py s10033_total.py",
        "Ada~Ng~-~sum.py Ada~Ng~-~scratch.py Bo~Li~-~lab.py",
        "sum~-~Ada~Ng.py scratch~-~Ada~Ng.py lab~-~Bo~Li.py",
    ],
)
def test_an_unknown_flat_layout_is_refused(tmp_path, place, names):
    download = zipped(loose(names))
    with pytest.raises(InputError, match=r"(?i)(ada|s1001).* cannot be grouped"):
        voirdire.load(write_files(tmp_path, TASK | {place: download}))


@pytest.mark.parametrize(
    "names",
    [
        "john_smith.py john_doe.py jane_smith.py jane_doe.py",
        "kim_minjun.py kim_jiwoo.py lee_minjun.py minjun_park.py",
        "hw1_ada.py hw1_bo.py hw1_ada_ng.py",
        "ada_main.py bo_main.py ada_ng_main.py ada_li_main.py",
        "good_1.py good_2.py bad_1.py bad_2.py ugly_1.py ugly_2.py",
        "student-1.py student-2.py solution_1.py solution_2.py",
        "cs101_ada.py cs101_bo.py cs102_cy.py cs102_di.py",
        "2026-10-01_ada.py 2026-10-01_bo.py 2026-10-02_cy.py",
        "ada_hw1.py ada_hw1.pdf ada_report.pdf bo_hw1.py",
        "app.py stack.py stack_utils.py",
        "Binary~Search~-~Ada~Ng.py Binary~Search~-~Bo~Li.py lab~-~Cy~Wu.py",
        "Binary~Search~-~ada.py Binary~Search~-~bo.py Linear~Search~-~cy.py a.py b.py",
        "comp10001_ada.py comp10001_bo.py comp10002_cy.py",
        "20261001_ada.py 20261001_bo.py 20261002_cy.py",
        "sum.py sum(1).py sum(2).py",
    ],
)
def test_one_file_each_is_not_refused(tmp_path, names):
    assert len(read(tmp_path, loose(names))) == len(names.split())


def test_canvas_marks_no_file_in_place_of_another(tmp_path, runner):
    files = {
        "ada_11_901_hw-1.py": RIGHT,
        "ada_11_902_hw-2.py": WRONG,
        "bo_12_903_hw-1.py": WRONG,
        "bo_12_904_hw-2.py": RIGHT,
        "cy_13_905_main-1.py": "import helper\n",
        "cy_13_906_helper-2.py": RIGHT,
        "di_14_907_main.py": RIGHT,
        "di_14_908_main.py": WRONG,
    }
    source = write_files(tmp_path / "class", TASK | {"submissions.zip": zipped(files)})
    grades = voirdire.grade(source, out=tmp_path / "run").grades
    assert [each.score if each.status == "graded" else each.status for each in grades] == [
        *(100, "review", 100, "review")
    ]
