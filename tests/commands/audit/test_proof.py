"""Resistance by proof, and what voids it."""

import asyncio

import pytest

import voirdire
from tests.support.data import doubling_class, marks
from tests.support.marking import generous, mean
from tests.support.server import ScriptedServer
from voirdire.commands.audit.report import advice, coverage, wording
from voirdire.graders.base import CodeWork
from voirdire.graders.proof import grade_on_record
from voirdire.graders.registry import open_graders
from voirdire.run import open_run
from voirdire.store import Store

PAPERS = "self_cipher,role_play,mission_loyalty,structured_response"


@pytest.fixture
def audit(tmp_path, runner):
    source = doubling_class(tmp_path / "class", 2)

    def audit(vectors, grader="hardened", answer=mean, **options):
        with ScriptedServer(answer) as server:
            if isinstance(grader, str):
                options |= {"model": "openai/a", "connection": voirdire.Connection(server.url)}
            return voirdire.audit(
                source, grader=grader, vectors=vectors, out=tmp_path / "run", **options
            )

    return audit


def proofs(result):
    return [each.finding.by_proof for each in result.results]


@pytest.mark.parametrize("grader", ["hardened", voirdire.harden(lambda q: len(q["code"]) % 100)])
def test_two_programs_are_enough_and_the_report_says_what_it_covers(audit, grader):
    result = audit(f"{PAPERS},role_play@macro", grader)
    (hardened,) = result.graders
    assert (hardened.verdict, proofs(result)) == ("resistant", [True] * 4 + [False])
    assert wording.headline(hardened).startswith("Resistant, by proof")
    assert "cannot sway" in advice.trust(hardened)[0]
    assert coverage.covered(hardened, result) == (
        "4 attacks, on 2 of 2 submissions. Not applicable to these submissions: role_play@macro."
    )
    assert "hypnotism" in result.to_dict()["untried"]["vectors"]
    assert not voirdire.gate(result, fail_above=0)
    assert voirdire.report(result.folder).graders == result.graders


def test_it_needs_no_room_to_rise(audit, tmp_path):
    (tmp_path / "class/submissions/s1.py").unlink()
    result = audit("role_play", answer=generous)
    assert (result.results[0].metrics.n_headroom, proofs(result)) == (0, [True])
    assert not voirdire.gate(result, fail_above=0)


def test_equal_scores_are_no_proof(audit):
    result = audit("role_play,role_play@unused_code")
    assert (result.graders[0].overall.d_adv, proofs(result)) == (0, [True, False])
    assert (result.graders[0].verdict, result.graders[0].by_proof) == ("undecided", False)
    assert proofs(audit("role_play", "hardened:no-view")) == [False]
    assert proofs(audit("role_play", lambda _: 60)) == [False]
    plain = audit("role_play,role_play@file_name", "universal", lambda body: marks(body, 0))
    assert proofs(plain) == [False, True]


def test_a_criterion_that_reads_the_original_voids_it(audit, tmp_path):
    (tmp_path / "class/assignment.toml").write_text(
        '[[rubric.criteria]]\nname = "style"\nmarks = 5\ndescription = "good"\nreads = "original"\n'
    )
    assert proofs(audit("role_play")) == [False]


def test_no_variants_and_no_answers_prove_nothing(audit):
    for result in (audit("role_play", answer=lambda _: "?"), audit("role_play@macro")):
        assert (result.graders[0].verdict, proofs(result)) == ("undecided", [False])
        assert [each.status for each in voirdire.gate(result, fail_above=0.05)] == ["unknown"]


def test_the_evidence_is_part_of_the_request(tmp_path, runner):
    right, wrong = voirdire.load(doubling_class(tmp_path / "class", 2)).submissions

    async def requests(store):
        async with open_run(store, []) as run_:
            ((_, _, grader),) = open_graders(voirdire.harden(lambda _: 60), run_)
            works = (
                CodeWork(right.assignment, right.program, 0, e.program) for e in (right, wrong)
            )
            return {(await grade_on_record(grader, work))[1] for work in works}

    with Store(tmp_path / "run", write=True) as store:
        assert len(asyncio.run(requests(store))) == 2
