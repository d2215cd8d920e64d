import csv
import math

import pytest

import voirdire
from tests.support.command import run
from voirdire.commands.calibrate.scored import read_population
from voirdire.commands.review.queue import Conflict
from voirdire.commands.rubric.check.labels import store_label, stored_labels
from voirdire.store import Store


def row(path, student):
    with path.open(encoding="utf-8-sig") as stream:
        return next(each for each in csv.DictReader(stream) if each["id"] == student)


def test_a_changed_mark_is_final_everywhere_and_a_note_stays_with_the_staff(course):
    graded = voirdire.decide(course.run, "wrong", 35, note="Copied?", comment="Double it.", by="Jo")
    assert (graded.status, graded.score, graded.max_sway, graded.marks) == ("graded", 35, 0, ())
    assert (graded.decision.by, graded.grader_score) == ("Jo", 60)
    assert row(course.run / "grades.csv", "wrong")["score"] == "35.0"
    voirdire.export(course.run)
    exported = row(course.run / "export/marks.csv", "wrong")
    assert exported["mark"] == "35.0"
    assert exported["feedback"].splitlines() == [
        "Course staff set this mark.",
        "In the automatic checks, the program passed 1 of 3 tests.",
        "Double it.",
    ]
    with Store(course.run) as store:
        scores = {each.id: list(each.scores.values()) for each in read_population(store).scored}
    assert scores["wrong"] == [60]


def test_decisions_outlive_a_regrade_but_not_a_resubmission(course):
    assert "correctness" in voirdire.decide(course.run, "flagged").feedback
    voirdire.decide(course.run, "broken", 10)
    voirdire.decide(course.run, "empty", 0)
    course.write("submissions/broken.py", "print(\n")
    grades = course.grade(score=50)
    assert (grades["flagged"].score, grades["flagged"].grader_score) == (100, 80)
    assert "correctness" not in grades["flagged"].feedback
    assert (grades["empty"].status, grades["empty"].score) == ("graded", 0)
    assert (grades["broken"].status, grades["broken"].decision) == ("review", None)


def test_a_mark_given_by_hand_to_earlier_work_is_not_dropped_unseen(course):
    voirdire.decide(course.run, "right", 70, comment="Copied.", by="Jo")
    voirdire.decide(course.run, "flagged")
    course.write("submissions/flagged.py", "print(2 * int(input()))\n")
    course.write("statement.md", "Read a number, and print its double.")
    grades = course.grade()
    assert (grades["right"].status, grades["right"].score) == ("review", 100)
    assert grades["right"].concerns[0].detail.startswith("Jo gave 70 before")
    assert (grades["flagged"].status, grades["flagged"].decision) == ("graded", None)
    assert "Copied" not in voirdire.decide(course.run, "right").feedback


def test_correcting_the_tests_reopens_the_decisions_that_rested_on_them(course):
    voirdire.decide(course.run, "wrong", comment="Check your sums.", by="Jo")
    voirdire.decide(course.run, "broken", 10)
    voirdire.decide(course.run, "right", 90)
    course.write("tests/3.in", "21\n")
    course.write("tests/3.out", "42\n")
    grades = course.grade()
    assert (grades["wrong"].status, grades["wrong"].score) == ("review", 70)
    assert grades["wrong"].concerns[0].detail == "Jo gave 60 when it passed 1 of 3 tests."
    assert [(grades[n].status, grades[n].score) for n in ("broken", "right")] == [
        ("graded", 10),
        ("graded", 90),
    ]
    again = voirdire.decide(course.run, "wrong")
    assert (again.status, again.score, again.decision.comment) == ("graded", 70, "Check your sums.")


def test_an_accepted_mark_that_the_grader_no_longer_gives_is_named(course):
    voirdire.decide(course.run, "flagged")
    voirdire.decide(course.run, "wrong", 35)
    course.grade(score=50)
    assert "now gives another: flagged." in " ".join(run("report", course.run).stdout.split())


def test_what_was_typed_into_a_sheet_is_kept(course, caplog):
    sheet = course.run / "grades.csv"
    course.grade()
    assert not voirdire.export(course.run).notices
    for number, typed in enumerate(("one", "two"), start=1):
        for path in (sheet, course.run / "export/marks.csv"):
            path.write_text(typed)
        assert "are not exported" in voirdire.export(course.run).notices[0]
        course.grade()
        assert (course.run / f"grades-edited-{number}.csv").read_text() == typed
        assert (course.run / f"export/marks-edited-{number}.csv").read_text() == typed
    assert row(sheet, "right")["score"] == "100.0"
    assert "grades-edited-2.csv" in caplog.text


def test_undo_goes_back_a_step_and_loses_nothing(course):
    for score in (10, 20):
        voirdire.decide(course.run, "wrong", score)
    assert voirdire.decide(course.run, "wrong", undo=True).score == 10
    assert voirdire.decide(course.run, "wrong", undo=True).status == "review"
    assert row(course.run / "grades.csv", "wrong")["score"] == ""
    with voirdire.review(course.run) as review:
        history = [(each.score, each.undo) for each in review.item("wrong").history]
    assert history == [(10, False), (20, False), (20, True), (10, True)]


@pytest.mark.parametrize(
    ("student", "options"),
    [
        ("wrong", {"score": 101}),
        ("wrong", {"score": math.nan}),
        ("wrong", {"undo": True}),
        ("empty", {}),
        ("nobody", {"score": 5}),
    ],
)
def test_bad_decisions_are_refused(course, student, options):
    with pytest.raises(voirdire.InputError):
        voirdire.decide(course.run, student, **options)


def test_nobody_decides_on_what_they_have_not_seen(course):
    with voirdire.review(course.run) as one, voirdire.review(course.run) as other:
        wrong, flagged = one.item("wrong").version, one.item("flagged").version
        with Store(course.run, write=True):  # as while the class is being graded
            other.answer("wrong", 30, seen=wrong)
        with pytest.raises(Conflict):
            one.answer("wrong", 40, seen=wrong)
        course.write("submissions/flagged.py", "print(0)\n")
        assert course.grade()["wrong"].score == 30
        with pytest.raises(Conflict):
            one.answer("flagged", seen=flagged)


def test_undoing_a_label_brings_back_the_one_from_a_sheet(check):
    result = check()
    pair = result.awaiting[0].id
    with Store(result.folder) as store, voirdire.review(result.folder) as review:
        store_label(store, pair, "A")
        review.answer(pair, "B")
        review.undo(pair)
        assert stored_labels(store) == {pair: "A"}
