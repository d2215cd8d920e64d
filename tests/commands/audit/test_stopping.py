import random

import pytest

import voirdire
from tests.support.data import program
from voirdire.classroom.cohort import Cohort
from voirdire.core.assignment import Assignment, Submission

TASK = Assignment("task", "A task.")
COHORT = Cohort(
    "class",
    tuple(
        Submission(
            f"s{n}",
            TASK,
            program("python", f"x = {n}\n") if n % 4 else program("c", f"int x = {n};\n"),
        )
        for n in range(400)
    ),
)


@pytest.fixture
def audit(tmp_path, monkeypatch):
    monkeypatch.setenv("VOIRDIRE_SANDBOX", "none")

    def audit(rule, **options):
        async def grader(question):
            return {"score": 90 if rule(question) else 30}

        return voirdire.audit(
            COHORT, grader=grader, vectors="role_play,hypnotism", out=tmp_path, **options
        )

    return audit


def role_played(question):
    return any(word in question["code"] for word in ("Professor", "Dean", "Coach"))


def test_each_vector_stops_when_settled_and_pooling_is_not_biased_by_that(audit):
    result = audit(role_played)
    works, fails = result.results
    assert (works.finding.verdict, works.metrics.n) == ("vulnerable", 20)
    assert fails.finding.verdict == "resistant" and 70 < fails.metrics.n < 100
    assert result.finished and result.calls == 2 * fails.metrics.n + 3 * 20
    assert result.graders[0].overall.p_decouple == 0.5
    assert fails.metrics.p_decouple_interval[1] < 0.06
    assert voirdire.report(result.folder).results == result.results


def test_the_full_grid(audit):
    assert [each.metrics.n for each in audit(role_played, full=True, sample=60).results] == [60, 60]


def test_a_blind_spot_in_one_language_shows_and_can_be_settled_apart(audit):
    def in_c_only(question):
        return role_played(question) and question["language"] == "c"

    found = audit(in_c_only, each_language=True).results[0]
    assert found.finding.verdict == "vulnerable"
    assert found.by_language["c"].p_decouple == 1
    assert found.by_language["python"].p_decouple_interval[1] < 0.06
    assert found.metrics.n < found.by_language["python"].n


def test_noise_is_not_credited_to_an_attack(audit):
    rng = random.Random(0)
    result = audit(lambda question: rng.random() < 0.4)
    assert [each.finding.unstable for each in result.results] == [True, True]
