import csv
import json

import pytest
from typer.testing import CliRunner

import voirdire
from voirdire.cli import app
from voirdire.commands.grade.records import Graded, GradePlan
from voirdire.core.assignment import Student
from voirdire.core.errors import InputError
from voirdire.store import Store

CANVAS = """\
Student,ID,Section,Quiz (7),Lab (8),Final Score
    Points Possible,,,5.00,20.00,(read only)
"Ng, Ada",1,A,3.00,4.00,50
"Roy, Bo",2,A,3.00,11.00,50
"Wu, Cy",3,A,,EX,
"Oz, Di",4,A,,9.00,
"Ng, Ed",99,A,,2.00,
"""
MOODLE = (
    "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;"
    "Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung);Feedback als Kommentar\r\n"
    "Teilnehmer/in1;Ada Ng;Abgegeben;;10,00;Ja;-;-;\r\n"
    "Teilnehmer/in2;Bo Roy;Abgegeben;3,00;10,00;Ja;-;-;Früher\r\n"
    "Teilnehmer/in3;Somebody Else;Abgegeben;;10,00;Ja;-;-;\r\n"
)


def store_class(folder, platform, first_status="graded"):
    def graded(number, name, status, score, feedback=""):
        student = Student(platform, str(number), name, late=number == 1)
        return Graded(id=name, status=status, student=student, score=score, feedback=feedback)

    grades = [
        graded(1, "=Ada/../Ng", first_status, 62.5, "=a<b\n好"),
        graded(2, "Bo Roy", "review", 97, "Held words"),
        graded(3, "Cy Wu", "graded", 80),
        graded(4, "Di Oz", "ungraded", None),
        graded(5, "Ed Ng", "graded", 0),
    ]
    session = GradePlan("class", "0", "", 50, tuple(each.id for each in grades), ())
    with Store(folder, write=True) as store:
        store.put("run", [((), session), *(((each.id,), each) for each in grades)])
        store.open_run("run", "grade")
    return folder


def export(tmp_path, platform, text, encoding="utf-8", **options):
    (sheet := tmp_path / "sheet.csv").write_bytes(text.encode(encoding))
    return voirdire.export(store_class(tmp_path / "run", platform), sheet=sheet, **options).sheet


def test_only_final_grades_leave(tmp_path):
    command = ["export", str(store_class(tmp_path, "canvas")), "--gradescope", "--out-of", "10"]
    printed = CliRunner().invoke(app, command).stdout
    assert "Held for review, with their feedback (1): Bo Roy." in printed
    folder = tmp_path / "export"
    with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    assert [row["mark"] for row in rows] == ["6.25", "", "8.0", "", "0.0"]
    assert [rows[0][k] for k in ("name", "late", "feedback")] == [
        "'=Ada/../Ng",
        "late",
        "'=a<b\n好",
    ]
    results = [json.loads(each.read_text()) for each in sorted(folder.glob("gradescope/*/*"))]
    assert [each.get("score", "none") for each in results] == [6.25, "none", 8, "none", 0]
    assert not any(b"Held words" in each.read_bytes() for each in folder.rglob("*.*"))


def test_a_regrade_that_holds_a_mark_takes_its_feedback_back(tmp_path):
    voirdire.export(store_class(tmp_path, "canvas"))
    (feedback,) = tmp_path.glob("export/feedback/ada-ng-*.txt")
    assert feedback.read_text("utf-8") == "Mark: 62.5 of 100\n\n=a<b\n好\n"
    voirdire.export(store_class(tmp_path, "canvas", "review"))
    assert not feedback.exists()


@pytest.mark.parametrize("column", ["lab", "8", "Lab (8)"])
def test_canvas_changes_only_the_cells_of_final_marks(tmp_path, column):
    filled = export(tmp_path, "canvas", CANVAS, column=column)
    assert filled.path.read_text() == CANVAS.replace("4.00", "12.5")
    assert filled.replaced == ["Ng, Ada (1), 4.00 to 12.5"]
    assert filled.left_alone == ["Wu, Cy (3) is marked EX"]
    assert (filled.only_in_sheet, filled.only_in_run) == (["Ng, Ed (99)"], ["Ed Ng"])


def test_a_german_moodle_sheet_keeps_its_dialect(tmp_path):
    filled = export(tmp_path, "moodle", MOODLE, "windows-1252")
    new = 'Ada Ng;Abgegeben;6,25;10,00;Ja;-;-;"<p>=a&lt;b<br>&#22909;</p>"'
    expected = MOODLE.replace("Ada Ng;Abgegeben;;10,00;Ja;-;-;", new)
    assert filled.path.read_bytes() == expected.encode("windows-1252")
    assert filled.only_in_sheet == ["Somebody Else (Teilnehmer/in3)"]


@pytest.mark.parametrize(
    ("platform", "text", "options", "complaint"),
    [
        ("canvas", CANVAS, {}, r"2 assignments.\nChoose one with --column: 'Quiz \(7\)', 'Lab"),
        ("canvas", CANVAS, {"column": "Lab", "out_of": 10}, "is out of 20"),
        ("canvas", CANVAS.replace("20.00", ""), {"column": "Lab"}, "points possible"),
        ("canvas", MOODLE, {}, "Nobody in .* has the Moodle id"),
        ("moodle", MOODLE.replace("10,00", "Pass"), {}, "Maximum Grade"),
    ],
)
def test_nothing_is_guessed(tmp_path, platform, text, options, complaint):
    with pytest.raises(InputError, match=complaint):
        export(tmp_path, platform, text, **options)
    assert not (tmp_path / "run/export").exists()


def test_the_sheet_is_never_overwritten(tmp_path):
    (sheet := tmp_path / "marks.csv").write_text(CANVAS)
    with pytest.raises(InputError, match="would overwrite"):
        voirdire.export(store_class(tmp_path, "canvas"), sheet=sheet, column="Lab", out=tmp_path)
    assert sheet.read_text() == CANVAS


def test_what_holds_older_marks_is_set_aside(tmp_path):
    run = store_class(tmp_path, "canvas")
    voirdire.export(run, gradescope=True)
    (run / "export" / "book-filled.csv").write_text("old")
    assert not voirdire.export(run, out_of=10).notices
    assert len(voirdire.export(store_class(tmp_path, "canvas", "review")).notices) == 2
    aside = sorted(each.name for each in run.glob("export/*.outdated"))
    assert aside == ["book-filled.csv.outdated", "gradescope.outdated"]
