import csv
import json
import os
import subprocess
import sys
import zipfile
from importlib import metadata

import pytest

import voirdire
from tests.support.data import write_files
from tests.support.downloads import LAYOUTS, make_download
from voirdire.commands.export import autograder

RIGHT, WRONG = "print(2 * int(input()))\n", "print(int(input()))\n"
TASK = {"statement.md": "Double it.", "tests/secret.in": "4321\n", "tests/secret.out": "8642\n"}
CLASS = {"Zoë Ng": RIGHT, "Bo Roy": WRONG, "Cy Wu": None}
CANVAS = "Student,ID,Section,Mark (8)\nPoints Possible,,,20\n", "{name},{id},A,\n"
MOODLE = (
    "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade)\n",
    "Participant {id},{name},Submitted,,20.00,Yes,-,-\n",
)
BLACKBOARD = "Last Name,Username,Lab [Total Pts: 20 Score] |8\n", "{name},{id},Needs Grading\n"
BRIGHTSPACE = (
    "Username,First Name,Last Name,Lab Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator\n",
    "#s{id},{name},,,#\n",
)
SHEETS = {
    "canvas": (*CANVAS, "Student", "Mark (8)"),
    "moodle": (*MOODLE, "Full name", "Grade"),
    "blackboard": (*BLACKBOARD, "Last Name", "Lab [Total Pts: 20 Score] |8"),
    "brightspace": (*BRIGHTSPACE, "First Name", "Lab Points Grade <Numeric MaxPoints:20>"),
}


@pytest.fixture(scope="module")
def run_folder(tmp_path_factory):
    """Shared, so that each program is run once."""
    return tmp_path_factory.mktemp("run")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_from_zip_to_gradebook(tmp_path, runner, run_folder, layout):
    make_download(layout, write_files(tmp_path, TASK) / "submissions.zip", CLASS)
    voirdire.grade(tmp_path, out=run_folder)
    sheet, who, mark = None, "name", "mark"
    if (platform := layout.removesuffix("-flat")) in SHEETS:
        header, row, who, mark = SHEETS[platform]
        rows = (row.format(name=name, id=id) for id, name in enumerate(CLASS, start=1001))
        (sheet := tmp_path / "sheet.csv").write_text(header + "".join(rows), "utf-8")
    elif layout == "repository":
        who = "platform_id"
    result = voirdire.export(run_folder, sheet=sheet, out_of=20, out=tmp_path / "out")
    with result.files[-1 if sheet else 0].open(encoding="utf-8-sig", newline="") as stream:
        marks = {row[who][:2].title(): row[mark] for row in csv.DictReader(stream)}
    no_mark = "Needs Grading" if layout == "blackboard" else ""
    assert (float(marks["Zo"]), float(marks["Bo"]), marks["Cy"]) == (20, 0, no_mark)


@pytest.fixture
def root(tmp_path, runner, run_folder):
    private = {"submissions/ada.py": RIGHT + "# Ada's work\n", ".env": "KEY=sk-private"}
    source = write_files(tmp_path / "class", TASK | private)
    voirdire.grade(source, out=run_folder)
    voirdire.export(run_folder, autograder=source, out_of=10, out=tmp_path)
    with zipfile.ZipFile(tmp_path / "autograder.zip") as bundle:
        packed = b"".join(map(bundle.read, bundle.namelist()))
        assert b"Ada's work" not in packed and b"sk-private" not in packed
        bundle.extractall(tmp_path / "source")
    return tmp_path


def outcome(root):
    results = json.loads((root / "results/results.json").read_text())
    assert (results["output_format"], results["stdout_visibility"]) == ("text", "hidden")
    assert not any(hidden in results["output"] for hidden in ("secret", "4321", "8642"))
    return results.get("score", "no score")


def test_the_bundle_scores_only_what_is_final(root, capsys, monkeypatch):
    (carried,) = metadata.distributions(name="voirdire", path=[str(root / "source/package")])
    assert "language.python" in carried.entry_points.names
    assert " default-jdk-headless" in (root / "source/setup.sh").read_text()

    write_files(root, {"submission/main.py": RIGHT})
    where = {"AUTOGRADER_ROOT": str(root), "AUTOGRADER_PYTHON": sys.executable}
    script = ["bash", root / "source/run_autograder"]
    subprocess.run(script, env=os.environ | where, check=True)
    assert outcome(root) == 10

    subprocess.run(script, env=os.environ | where | {"AUTOGRADER_PYTHON": "false"}, check=False)
    assert outcome(root) == "no score"

    for code, expected in [(WRONG, 0), ("print(", "no score")]:
        autograder.run(write_files(root, {"submission/main.py": code}))
        assert outcome(root) == expected
    assert "Status: review" in capsys.readouterr().out

    monkeypatch.setenv("VOIRDIRE_SANDBOX", "none")
    autograder.run(write_files(root, {"submission/main.py": RIGHT}))
    assert outcome(root) == "no score"
