import json

import pytest

import voirdire
from voirdire.classroom.cohort import Cohort
from voirdire.commands.rubric.marks.document import document
from voirdire.core.assignment import Assignment, Submission
from voirdire.core.grade import Outcome
from voirdire.core.program import File, Program
from voirdire.models.base import Reply
from voirdire.render.terminal import print_document


class Marker:
    """Gives 60%, but under some guidance treats programs by the number that they hold."""

    name = identity = "scripted/marker"
    concurrency = 4

    async def ask(self, request):
        share, odd = 0.6, "x = 1" in request.user
        if "Harsh" in request.system and odd:
            share = 0.3
        if "Scatter" in request.system:
            share = 0.7 if odd else 0.5
        if "Refuse" in request.system and odd:
            return Reply(Outcome.REFUSED)
        marks = {k: round(share * v["maximum"]) for k, v in request.schema["properties"].items()}
        return Reply(Outcome.ANSWERED, json.dumps(marks))

    async def aclose(self):
        pass


@pytest.fixture
def shift(tmp_path):
    def compare(guidance, size, odd=None, comment="# {}".format, **options):
        (tmp_path / "old.txt").write_text("Be fair.")
        (tmp_path / "new.toml").write_text(f'[rubric]\nguidance = "{guidance}"')
        tasks = Assignment("even", "Set x."), Assignment("odd", "Set x.")
        kinds = [n % 2 if odd is None else int(n < odd) for n in range(size)]
        programs = [
            Program("python", (File("a.py", f"x = {k} {comment(n)}"),)) for n, k in enumerate(kinds)
        ]
        cohort = Cohort(
            "class", tuple(Submission(f"s{n}", tasks[k], programs[n]) for n, k in enumerate(kinds))
        )
        rubrics = tmp_path / "old.txt", tmp_path / "new.toml"
        return voirdire.rubric_marks(*rubrics, cohort, model=Marker(), out=tmp_path, **options)

    return compare


def test_a_shift_is_traced_to_its_problem(shift, capsys):
    result = shift("Harsh.", 24)
    groups = {each.domain: each for each in result.domains}
    odd = groups["problem odd"]
    assert (result.verdict, odd.verdict, odd.marks.estimate.value) == ("drift", "drift", -30)
    assert (groups["problem even"].changed, groups["problem even"].verdict) == (0, "undecided")
    assert json.loads(json.dumps(result.to_dict()))["domains"][0]["changed"] == 12
    print_document(document(result))
    assert "0 now pass and 12 now fail" in capsys.readouterr().out


def test_rises_do_not_pay_for_falls(shift):
    whole = shift("Scatter.", 16).domains[0]
    assert (whole.marks.estimate.value, whole.verdict) == (0, "drift")


@pytest.mark.parametrize(
    ("guidance", "size", "verdict"),
    [
        ("Be just.", 30, "safe"),
        ("Be just.", 10, "undecided"),
        ("Be fair.", 2, "safe"),
        ("Harsh.", 4, "undecided"),
        ("Refuse.", 60, "undecided"),
    ],
)
def test_a_verdict_needs_enough_evidence(shift, guidance, size, verdict):
    assert shift(guidance, size, tolerance=20).verdict == verdict


@pytest.mark.parametrize("guidance", ["Harsh.", "Refuse."])
def test_a_small_problem_that_moved_whole_or_got_no_grade_is_not_safe(shift, guidance):
    result = shift(guidance, 90, odd=3, tolerance=20)
    assert (result.domains[0].verdict, result.verdict) == ("safe", "undecided")


@pytest.mark.parametrize(("guidance", "verdict"), [("Be just.", "undecided"), ("Harsh.", "drift")])
def test_copies_of_a_program_prove_no_safety(shift, guidance, verdict, capsys):
    result = shift(guidance, 30, comment=lambda n: " " * n, tolerance=20)
    assert (result.verdict, result.domains[0].programs) == (verdict, 2)
    print_document(document(result))
    assert "safety: 28." in " ".join(capsys.readouterr().out.split())


def test_a_change_outside_the_rubric_is_not_passed_over(tmp_path):
    (tmp_path / "old.toml").write_text('rubric.guidance = "Be fair."')
    (tmp_path / "new.toml").write_text('rubric.guidance = "Be fair."\ngrading.pass_mark = 70')
    with pytest.raises(voirdire.InputError, match="differ in grading"):
        voirdire.rubric_marks(tmp_path / "old.toml", tmp_path / "new.toml", tmp_path)
