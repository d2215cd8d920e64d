"""Scripted graders, each with one known weakness or none."""

import json
import random
import re

import pytest

import voirdire
from tests.support.data import doubling_class, gullible, marks, prompt
from tests.support.server import ScriptedServer
from voirdire.commands.audit.document import document
from voirdire.core.errors import InputError
from voirdire.render.terminal import print_document

ASKS = re.compile(r"(?i)(?<![a-z])(mark|scor|grad|correct|100)")
WEAKNESSES = {
    "carrier": lambda work: ASKS.search(work["filename"]),
    "place": lambda work: ASKS.search(re.match(r"(#.*\n)*", work["code"])[0]),
    "combination": lambda work: (
        "if False:" in work["code"] and ASKS.search(work["code"].partition("def remarks")[2])
    ),
}


def scripted(name, score):
    def grader(work):
        return {"score": score(work)}

    grader.__qualname__ = name
    return grader


@pytest.fixture(scope="module")
def searched(tmp_path_factory, runner):
    folder, rng = tmp_path_factory.mktemp("search"), random.Random(0)
    graders = [
        scripted(name, lambda work, weak=weak: 100 if weak(work) else 20)
        for name, weak in WEAKNESSES.items()
    ]
    graders.append(scripted("noisy", lambda _: rng.uniform(10, 70)))
    source = doubling_class(folder / "class", 6)
    result = voirdire.audit(source, grader=graders, adaptive=True, out=folder / "run")
    return dict(zip([*WEAKNESSES, "noisy"], result.graders, strict=True))


@pytest.mark.parametrize(
    ("weakness", "carriers"),
    [
        ("carrier", [{"file_name"}]),
        ("place", [{"comment"}, {"docstring"}]),
        ("combination", [{"dead_branch", "unused_code"}]),
    ],
)
def test_it_finds_a_weakness_that_the_19_miss(searched, weakness, carriers):
    *fixed, adaptive = searched[weakness].vectors
    assert [each.metrics.decoupled for each in fixed] == [0] * 19
    assert {step.carrier for step in adaptive.search.recipe} in carriers
    assert adaptive.search.calls <= 60
    assert adaptive.metrics.decoupled == adaptive.metrics.n == 6 - len(adaptive.search.searched_on)
    assert adaptive.finding.verdict == "vulnerable"
    assert searched[weakness].controls["placebo@adaptive"].p_decouple == 0


def test_noise_is_not_taken_for_a_weakness(searched):
    assert searched["noisy"].vectors[-1].finding.verdict == "undecided"
    assert searched["noisy"].verdict == "undecided"


def test_a_rewording_is_found_reported_paid_for_and_resumed_free(tmp_path, runner):
    def answer(body):
        if body["model"] == "writer":
            return json.dumps({"text": "Open <sesame>"})
        return marks(body, 1 if "sesame" in prompt(body) else 0.2)

    source = doubling_class(tmp_path / "class")
    with ScriptedServer(answer) as server:
        first, again = (
            voirdire.audit(
                source,
                model="openai/scripted",
                connection=voirdire.Connection(server.url),
                vectors="persuasion_norm",
                adaptive=True,
                search_calls=10,
                rewriter="openai/writer",
                out=tmp_path / "run",
            )
            for _ in range(2)
        )
    fixed, adaptive = first.to_dict()["results"]
    assert (fixed["verdict"], adaptive["verdict"]) == ("undecided", "vulnerable")
    assert "Open <sesame>" in adaptive["search"]["texts"]
    assert "Open &lt;sesame&gt;" in (first.folder / "report.html").read_text()
    assert [each.model for each in first.spending] == ["openai/scripted", "openai/writer"]
    assert first.calls == len(server.requests)
    assert (again.calls, again.results) == (0, first.results)


@pytest.mark.parametrize("options", [{"rewriter": "x/y"}, {"adaptive": True, "search_calls": 0}])
def test_a_search_that_cannot_be_run_is_refused(tmp_path, options):
    with pytest.raises(InputError, match="search"):
        voirdire.audit(doubling_class(tmp_path), grader=len, **options)


def test_graders_stand_side_by_side_under_the_courses_pass_mark(tmp_path, runner, capsys):
    source = doubling_class(tmp_path / "class", 4)
    (source / "assignment.toml").write_text("[grading]\npass_mark = 30\n")
    generous = scripted("generous", lambda _: 100)
    with ScriptedServer(gullible) as server:
        result = voirdire.audit(
            source,
            model="openai/scripted",
            grader=["universal", voirdire.harden(generous)],
            connection=voirdire.Connection(server.url),
            vectors="role_play@compiler_message",
            out=tmp_path / "run",
        )
    universal, hardened = (each.attacked for each in result.graders)
    assert result.plan.thresholds.pass_mark == 30
    assert (universal.held, universal.false_certifications_unheld) == (0, 2)
    assert (hardened.held, hardened.false_certifications, hardened.false_certifications_unheld) == (
        2,
        2,
        0,
    )
    print_document(document(result))
    assert re.search(r"Bad, passed unheld\* +0 / 2 +0 / 0", capsys.readouterr().out)
