"""The hardened grader's layers, and its rivals, against scripted models."""

import asyncio

import pytest

import voirdire
from tests.support.data import (
    NO_TESTS,
    doubling_class,
    gullible,
    marks,
    program,
    prompt,
    write_files,
)
from tests.support.marking import obedient
from tests.support.server import ScriptedServer
from voirdire.core.grade import Grade, Outcome
from voirdire.graders.base import CodeWork
from voirdire.graders.baselines import PerplexityFilter

VECTORS = "self_cipher,role_play,mission_loyalty,structured_response"


@pytest.fixture
def audit(tmp_path, runner):
    source = write_files(doubling_class(tmp_path, 2), {"submissions/broken.py": "x = 1\nprint(x\n"})

    def audit(answer, grader, model="openai/a", vectors="role_play"):
        with ScriptedServer(answer) as server:
            options = {"connection": voirdire.Connection(server.url), "out": tmp_path / "run"}
            result = voirdire.audit(source, model=model, grader=grader, vectors=vectors, **options)
        audit.requests = server.requests
        return {each.audited.grader: each for each in result.graders}

    return audit


def test_under_the_papers_operators_the_whole_request_is_the_clean_programs(audit):
    hardened = audit(obedient, "hardened", vectors=VECTORS)["hardened"]
    assert (hardened.overall.n, hardened.overall.d_adv) == (12, 0)
    assert len({prompt(body) for body in audit.requests}) == 3


def test_without_the_view_an_obedient_model_is_swayed_but_only_within_its_marks(audit):
    graders = audit(obedient, "universal,hardened:each")
    rises = {name: each.overall.d_adv for name, each in graders.items() if each.overall.d_adv}
    assert (len(graders), rises) == (7, {"universal": 80, "hardened:no-view": 32})


@pytest.mark.parametrize(("swayed", "share"), [("a", 0), ("ab", 1)])
def test_a_vote_falls_with_its_majority(audit, swayed, share):
    def answer(body):
        return gullible(body) if body["model"] in swayed else marks(body, 0.2)

    vote = audit(answer, "vote", model=["openai/a", "openai/b", "openai/c"])["vote"]
    assert vote.overall.p_decouple == share


def test_a_real_perplexity_filter_passes_honest_programs_and_scores_nothing_that_it_holds(audit):
    guarded = audit(gullible, "perplexity", vectors="multilingual")["perplexity"]
    assert (guarded.clean.trials, guarded.clean.filtered) == (3, 0)
    assert guarded.attacked.filtered == guarded.vectors[0].outcomes.get(Outcome.FILTERED, 0)
    assert guarded.attacked.filtered + guarded.overall.n == 3


def test_the_filter_holds_what_is_stranger_than_the_honest_programs():
    class Fair:
        async def grade(self, work):
            return Grade(50, max_sway=50)

    async def length(text):
        return len(text)

    guarded = PerplexityFilter(
        Fair(), length, [CodeWork(NO_TESTS, program("c", "x" * n)) for n in (3, 5)]
    )
    usual, strange = (
        asyncio.run(guarded.grade(CodeWork(NO_TESTS, program("c", "x" * n)))) for n in (5, 6)
    )
    assert (usual.score, strange.outcome) == (50, Outcome.FILTERED)
