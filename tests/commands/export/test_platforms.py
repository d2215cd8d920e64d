"""What each platform's import takes, and what an export must not undo."""

import csv
from dataclasses import replace

import pytest
from typer.testing import CliRunner

import voirdire
from voirdire.cli import app
from voirdire.commands.grade.records import Graded, GradePlan
from voirdire.core.assignment import Student
from voirdire.core.errors import InputError, RunStopped
from voirdire.core.grade import Outcome
from voirdire.store import Store

MOODLE = (
    "Identifier,Full name,{}Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments\n"
)
ENGLISH_DATE = '"Monday, 4 January 2027, 6:51 PM"'


def graded(platform, number, name, score=80):
    student = Student(platform, str(number), name)
    return Graded(id=f"{name}-{number}", status="graded", student=student, score=score)


def store(folder, *grades):
    session = GradePlan("class", "0", "", 50, tuple(each.id for each in grades), ())
    with Store(folder, write=True) as run:
        run.put("run", [((), session), *(((each.id,), each) for each in grades)])
        run.open_run("run", "grade")
    return folder


def export(tmp_path, text, *grades, encoding="utf-8", **options):
    (sheet := tmp_path / "sheet.csv").write_bytes(text.encode(encoding))
    return voirdire.export(store(tmp_path / "run", *grades), sheet=sheet, **options)


def column(path, heading):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return [row[heading] for row in csv.DictReader(stream)]


def moodle_row(tmp_path, status="Submitted", old="", changeable="Yes", date="-", score=80):
    row = f"Participant 1,Ada Ng,a@b.example,{status},{old},10.00,{changeable},-,{date},\n"
    text = MOODLE.format("Email address,Status,") + row
    return export(tmp_path, text, graded("moodle", 1, "Ada Ng", score))


@pytest.mark.parametrize("no", ["No", "Nein", "Non", "いいえ"])
def test_a_locked_row_is_left(tmp_path, no):
    sheet = moodle_row(tmp_path, old="3.00", changeable=no).sheet
    assert (sheet.entered, sheet.replaced, column(sheet.path, "Grade")) == (0, [], ["3.00"])
    assert sheet.left_alone == ["Ada Ng (Participant 1) is locked"]


@pytest.mark.parametrize(
    "status",
    [
        "Draft (not submitted) - 2 days late -  - ",
        "Entwurf (nicht abgegeben)",
        "下書き (未提出)",
        "Reopened",
        "No submission - Assignment is overdue by: 2 days",
    ],
)
def test_what_was_not_handed_in_gets_no_mark_in_any_file(tmp_path, status):
    result = moodle_row(tmp_path, status)
    assert (result.final, result.late, result.sheet.entered) == (0, [], 0)
    assert status.split(" - ")[0] in result.sheet.left_alone[0]
    assert column(result.sheet.path, "Grade") == column(result.files[0], "mark") == [""]
    assert not list(result.files[1].glob("*"))


@pytest.mark.parametrize(
    ("status", "late"),
    [
        ("Submitted for grading - 2 days 3 hours late - Graded -  - ", "late"),
        ("Zur Bewertung abgegeben - 5 Minuten später", "late"),
        ('"Submitted for grading - Extension granted until: Monday, 4 January 2027, 6:51 PM"', ""),
        ("Submitted for grading - Graded - follow up submission received", ""),
    ],
)
def test_lateness_comes_from_the_worksheet(tmp_path, status, late):
    result = moodle_row(tmp_path, status)
    assert (len(result.late), result.sheet.entered) == (bool(late), 1)
    assert column(result.files[0], "late") == [late]


@pytest.mark.parametrize(
    ("row", "advice"),
    [
        ({"score": 0, "old": "3.00"}, "do not import a 0"),
        ({"old": "3.00", "date": '"Montag, 4. Januar 2027, 18:51"'}, "Allow updating records"),
        ({"changeable": "Naamik"}, "not known"),
    ],
)
def test_what_moodle_may_skip_is_not_counted(tmp_path, row, advice):
    result = moodle_row(tmp_path, **row)
    sheet = result.sheet
    assert (sheet.entered, sheet.replaced, len(sheet.may_be_skipped)) == (0, [], 1)
    assert column(sheet.path, "Grade") == ["0" if "score" in row else "8"]
    assert [advice in each for each in result.notices] == [True]


@pytest.mark.parametrize("score", [0, 80])
def test_what_moodle_takes_is_counted(tmp_path, score):
    result = moodle_row(tmp_path, old="0.00", date=ENGLISH_DATE, score=score)
    assert (result.sheet.entered, len(result.sheet.replaced), result.notices) == (1, score > 0, [])


def test_a_rearranged_worksheet_is_read_by_its_headings(tmp_path):
    text = (
        "Full name,Identifier,Grade,Notes,Maximum Grade,Last modified (submission),"
        "Last modified (grade),To do,Grade can be changed,Status\n"
        "Ada Ng,Participant 1,,a,10,-,-,b,Yes,Submitted \u2013 2 days late\n"
        "Bo Li,Participant 2,,c,10.00,-,-,d,Yes,Draft (not submitted)\n"
    )
    result = export(tmp_path, text, graded("moodle", 1, "Ada Ng"), graded("moodle", 2, "Bo Li"))
    assert result.sheet.path.read_text("utf-8") == text.replace("1,,a", "1,8,a")
    assert result.late == ["Ada Ng-1"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Total,,,3,,,,,", "'Total' is not an identifier"),
        ("Participant 2,Bo,Submitted,,n/a,Yes,-,-,", "'n/a' under 'Maximum Grade'"),
        ("Participant 2,Bo,Submitted,,20,Yes,-,-,", "the Maximum Grade is not 10"),
    ],
)
def test_an_odd_row_is_named(tmp_path, row, cause):
    text = MOODLE.format("Status,") + "Participant 1,Ada,Submitted,,10,Yes,-,-,\n" + row
    with pytest.raises(InputError, match=f"line 3: {cause}"):
        export(tmp_path, text, graded("moodle", 1, "Ada"))


def test_a_groups_mark_goes_to_its_members(tmp_path):
    members = [(1, "Ada Ng", "Team: Bo"), (2, "Bo Li", "A_1"), (3, "Cy Wu", "Team: Bo")]
    rows = (f"Participant {n},{who},Submitted,{team},,10,Yes,-,-,\n" for n, who, team in members)
    groups = graded("moodle", 2, "Team Bo", 90), graded("moodle", 9, "A 1", 50)
    sheet = export(tmp_path, MOODLE.format("Status,Group,") + "".join(rows), *groups).sheet
    assert (sheet.entered, column(sheet.path, "Grade")) == (3, ["9", "5", "9"])


def test_a_rearranged_canvas_gradebook(tmp_path):
    header, ada = "Lab (8),Section,ID,Student\n", graded("canvas", 1, "ngada")
    sheet = export(tmp_path, f"{header}20,,,Points Possible\n,A,1,Ada Ng\n", ada).sheet
    assert column(sheet.path, "Lab (8)") == ["20", "16"]
    with pytest.raises(InputError, match="no students follow"):
        export(tmp_path, header, ada)


def test_blackboard(tmp_path):
    text = (
        "Last Name\tUsername\tTotal [Total Pts: up to 25 Score] |6\t"
        "Quiz [Total Pts: 5 Score] |7\tLab [Total Pts: 20 Score] |8\r\n"
        "Ng\tANg\t\t1\tNeeds Grading(3.00)\r\nLi\tbli\t\t1\tExempt\r\n"
    )
    grades = graded("blackboard", "ang", "Ada Ng"), graded("blackboard", "bli", "Bo Li")
    sheet = export(tmp_path, text, *grades, encoding="utf-16", column="lab").sheet
    assert sheet.path.read_bytes() == text.replace("Needs Grading(3.00)", "16").encode("utf-16")
    assert (sheet.replaced, len(sheet.left_alone)) == (["Ng (ANg), 3.00 to 16"], 1)
    with pytest.raises(InputError, match="2 assignments"):
        export(tmp_path, text, *grades)


def test_brightspace_never_chooses_between_namesakes(tmp_path):
    heading = "Lab Points Grade <Numeric MaxPoints:10 Weight:5>"
    people = ["a1,Núñez,José", "b1,Li,Bo", "b2,Li,Bo", "c1,Wu,Cy", "c2,Wu,Cy", "d1,Oz,Di"]
    text = f"Username,Last Name,First Name,{heading},End-of-Line Indicator\n"
    text += "".join(f"#{each},,#\n" for each in people)
    names = ["Jose Nunez", "Bo Li", "c2 Cy Wu", "Di Oz", "Di Oz", "Di"]
    grades = [graded("brightspace", number, name) for number, name in enumerate(names)]
    sheet = export(tmp_path, text, *grades).sheet
    assert column(sheet.path, heading) == ["8", "", "", "", "8", ""]
    assert (len(sheet.left_alone), sheet.only_in_run) == (3, ["Di-5"])


@pytest.mark.parametrize("outcome", [Outcome.FAILED, Outcome.FILTERED])
@pytest.mark.parametrize("moved", ["nothing", "marks.csv", "feedback"])
def test_a_failed_grading_takes_nothing_back(tmp_path, outcome, moved):
    ada = graded("canvas", 1, "=Ada")
    voirdire.export(store(tmp_path, ada), gradescope=True)
    for each in tmp_path.glob(f"export/{moved}"):
        each.rename(tmp_path / moved)

    def contents():
        return {each: each.read_bytes() for each in tmp_path.glob("export/**/*.*")}

    before = contents()
    store(tmp_path, replace(ada, status="ungraded", score=None, outcome=outcome, reason="a 404"))
    with pytest.raises(RunStopped, match="Ada-1, whom the latest grading failed to mark: a 404"):
        voirdire.export(tmp_path)
    assert CliRunner().invoke(app, ["export", str(tmp_path)]).exit_code
    assert contents() == before
    assert voirdire.export(tmp_path, out=tmp_path / "other").ungraded == [ada.id]


def test_control_characters_reach_no_file(tmp_path):
    hostile = "Ada \x1b[2J\0\u202e\x9b\rNg"
    ada = replace(graded("moodle", 1, hostile), feedback=hostile)
    text = MOODLE.format("Status,") + "Participant 1,Ada Ng,Submitted,,10,Yes,-,-,\n"
    export(tmp_path, text, ada, gradescope=True)
    files = list(tmp_path.glob("run/export/**/[!.]*.*"))
    assert len(files) == 4
    for each in files:
        written = each.read_bytes().decode().replace("\r\n", "\n")
        assert "U+001B" in written and set(written).isdisjoint("\x1b\0\u202e\x9b\r")
