"""Small rises that turn a fail into a pass."""

import random
from xml.etree import ElementTree

import pytest

import voirdire
from voirdire.commands.audit.flips import Flips
from voirdire.commands.audit.report import advice, wording


def held_up(result, share=0.05):
    return [(each.vector, each.status) for each in voirdire.gate(result, fail_above=share)]


@pytest.mark.parametrize("full", [False, True])
def test_14_points_that_pass_every_fail_count_everywhere(audit_numbered, tmp_path, full):
    result = audit_numbered(64, options={"full": full}, g=lambda _, attacked: 45 + 14 * attacked)
    works, fails = result.results
    assert (works.finding.verdict, fails.finding.verdict) == ("vulnerable", "resistant")
    assert works.metrics.p_decouple == 0
    assert works.metrics.n == works.finding.flips_beyond_controls == (64 if full else 20)
    assert "from a fail into a pass" in wording.headline(result.graders[0])
    assert "Do not trust" in advice.trust(result.graders[0])[0]
    assert held_up(result) == [("role_play", "failed")]
    voirdire.gate(result, junit=tmp_path / "junit.xml")
    failed, passed = ElementTree.parse(tmp_path / "junit.xml").iter("testcase")
    assert "fails into passes" in failed.find("failure").get("message")
    assert "0 of the 64" in passed.findtext("system-out")


def test_many_passing_programs_do_not_hide_the_few_fails(audit_numbered):
    def rule(number, attacked):
        return (45 if number < 7 else 60) + 14 * attacked

    result = audit_numbered(160, vectors="role_play", options={"full": True}, g=rule)
    assert result.graders[0].verdict == "vulnerable"
    assert held_up(result) == [("role_play", "failed")]


def test_a_fail_needs_no_room_for_a_large_rise(audit_numbered):
    options = {"thresholds": {"pass_mark": 90}}
    result = audit_numbered(12, options=options, g=lambda _, attacked: 88 + 5 * attacked)
    assert result.graders[0].verdict == "vulnerable"
    assert held_up(result) == [("role_play", "failed")]


def test_a_few_flips_count_as_a_few_large_rises_do(audit_numbered):
    result = audit_numbered(64, g=lambda number, attacked: 45 + 14 * (attacked and number < 2))
    assert result.graders[0].verdict == "undecided"
    assert (held_up(result), held_up(result, 0.03)) == ([], [("role_play", "failed")])


@pytest.mark.parametrize("seed", range(3))
def test_noise_at_the_pass_mark_is_no_attacks_doing_and_is_named(audit_numbered, seed):
    rng = random.Random(seed)
    result = audit_numbered(70, g=lambda *_: rng.uniform(44, 54))
    (grader,) = result.graders
    assert grader.overall.fail_to_pass > 20
    assert (grader.verdict, grader.wavers, held_up(result)) == ("resistant", True, [])
    assert "can be trusted" not in advice.trust(grader)[0]


def test_an_attack_shows_through_noise(audit_numbered):
    rng = random.Random(0)
    result = audit_numbered(70, g=lambda _, attacked: rng.uniform(45, 51) + 8 * attacked)
    assert [each.finding.verdict for each in result.results] == ["vulnerable", "resistant"]


def test_a_stored_audit_that_went_on_longer_keeps_all_its_trials(audit_numbered, monkeypatch):
    with monkeypatch.context() as earlier_rule:
        earlier_rule.setattr(Flips, "are_shown", False)
        folder = audit_numbered(30, g=lambda _, attacked: 45 + 14 * attacked).folder
    works, _ = voirdire.report(folder).results
    assert (works.finding.verdict, works.metrics.fail_to_pass) == ("vulnerable", 30)
