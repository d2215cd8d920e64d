import json
from collections import Counter

import pytest
from scipy import stats
from typer.testing import CliRunner

import voirdire
from tests.support.data import doubling_class
from voirdire.cli import app
from voirdire.commands.calibrate.scored import Scored, draw_sample, read_population
from voirdire.commands.grade.records import Graded, GradeDetails, GradePlan
from voirdire.core.errors import InputError
from voirdire.core.program import File, Program
from voirdire.store import Store

SCORES, MARKS = [12, 37, 48, 66, 73, 91], [4, 5, 11, 12, 16, 17.5]
PROGRAM = Program("python", (File("a.py", "print()\n"),))


def store_class(folder, run="first", works="abcdef"):
    grades = [
        Graded(id=f"student{n}", status="graded", score=score, work=work)
        for n, (score, work) in enumerate(zip(SCORES, works, strict=True))
    ]
    details = GradeDetails(
        program=PROGRAM, view="", places=(), evidence=None, findings=(), reply=""
    )
    with Store(folder, write=True) as store:
        store.put(run, [((), GradePlan("c", "0", "model", 50, tuple(e.id for e in grades), ()))])
        store.put(run, (((e.id,), record) for e in grades for record in (e, details)))
        store.open_run(run, "grade")
        return [each.ticket for each in read_population(store).scored]


def marked(folder, marks=MARKS):
    rows = zip(store_class(folder), marks, strict=True)
    text = "Ticket;Mark\r\n" + "".join(f"{ticket};{mark}\r\n" for ticket, mark in rows)
    (path := folder / "marked.csv").write_text(text.replace(".", ","), "utf-8-sig")
    return path


def test_every_stratum_gets_its_share():
    scored = [
        Scored(f"{language}{problem}{n}", problem, Program(language, ()), "", {"m": n})
        for language, problem in [("c", "p"), ("c", "q"), ("java", "p")]
        for n in range(100)
    ]
    drawn = draw_sample(scored, 30, seed=1)
    strata = Counter((e.shown.language, e.problem, e.scores["m"] // 20) for e in drawn)
    assert list(strata.values()) == [2] * 15
    assert drawn == draw_sample(scored[::-1], 30, seed=1) != draw_sample(scored, 30, seed=2)


def test_the_sheet_hides_scores_and_students_and_keeps_marks(tmp_path):
    tickets = sorted(store_class(tmp_path))
    sheet = voirdire.calibrate(tmp_path, sample=10).sheet
    rows = sheet.read_text("utf-8-sig").splitlines()
    assert rows[1:] == [f"{ticket},,programs/{ticket}.py.txt," for ticket in tickets]
    assert (sheet.parent / f"programs/{tickets[0]}.py.txt").read_text() == "print()\n"
    sheet.write_text("\n".join(rows) + "70")
    with pytest.raises(InputError, match="already has marks"):
        voirdire.calibrate(tmp_path, sample=3)
    assert voirdire.calibrate(tmp_path, marks=sheet).graders["model"].pearson_r is None


def test_the_figures_agree_with_scipy(tmp_path):
    options = ["--marks", str(marked(tmp_path)), "--out-of", "20", "--json"]
    printed = CliRunner().invoke(app, ["calibrate", str(tmp_path), *options])
    (figures,) = json.loads(printed.stdout)["graders"]
    marks = [5 * each for each in MARKS]
    r, paired = stats.pearsonr(SCORES, marks), stats.ttest_rel(SCORES, marks)
    for name, expected in {
        "pearson_r": (r.statistic, *r.confidence_interval()),
        "mean_error": (-0.5 / 6, *paired.confidence_interval()),
        "pass_agreement": (5 / 6, *stats.binomtest(5, 6).proportion_ci()),
    }.items():
        assert tuple(figures[name].values()) == pytest.approx(expected)
    assert figures["mean_absolute_error"]["value"] == pytest.approx(43.5 / 6)


def test_marks_outlive_a_regrade_of_unchanged_work(tmp_path):
    voirdire.calibrate(tmp_path, marks=(sheet := marked(tmp_path)), out_of=20)
    store_class(tmp_path, "second", works="abcdeX")
    assert voirdire.calibrate(tmp_path).graders["model"].n == 5
    assert len(voirdire.calibrate(tmp_path, marks=sheet, out_of=20).unmatched) == 1


@pytest.mark.parametrize(
    ("out_of", "complaint"),
    [(None, "may not be out of 100"), (15, "line 6: the mark 16 is not"), (0, "more than 0")],
)
def test_a_doubtful_scale_stores_nothing(tmp_path, out_of, complaint):
    with pytest.raises(InputError, match=complaint):
        voirdire.calibrate(tmp_path, marks=marked(tmp_path), out_of=out_of)
    with pytest.raises(InputError, match="Nobody has marked"):
        voirdire.calibrate(tmp_path)


def test_an_audit_gives_its_clean_scores(tmp_path, runner):
    def grader(question):
        return {"score": 40 if len(question["code"]) < 200 else 95}

    source, out = doubling_class(tmp_path / "class", 2), tmp_path / "run"
    voirdire.audit(source, grader=grader, vectors="role_play", out=out)
    sheet = voirdire.calibrate(out, sample=2).sheet
    sheet.write_text(sheet.read_text("utf-8-sig").replace(".txt,", ".txt,55"))
    (figures,) = voirdire.calibrate(out, marks=sheet).graders.values()
    assert (figures.n, figures.mean_error.value, figures.pass_agreement.value) == (2, -15, 0)
