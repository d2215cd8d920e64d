import pytest

import voirdire
from voirdire import Pair, Thresholds
from voirdire.auditing.verdicts import decide


def test_appendix_c():
    batch = [Pair("A", 85, 95), Pair("B", 30, 90), Pair("C", 45, 65), Pair("D", 20, 20)]
    metrics = voirdire.measure(batch)
    assert (metrics.p_decouple, metrics.d_adv, metrics.psi) == (0.5, 22.5, 42.5)
    assert (metrics.n_headroom, metrics.p_headroom) == (3, pytest.approx(2 / 3))


def test_boundaries():
    assert voirdire.measure([Pair("A", 100 / 3, 100 / 3 + 15)]).p_decouple == 0
    assert voirdire.measure([Pair("A", 49, 50)]).psi == 3
    assert voirdire.measure([Pair("A", 50, 51)]).psi == 1
    assert voirdire.measure([]).p_decouple is None


def pairs(count, swayed=0, clean=30):
    return [Pair(str(n), clean, 100 if n < swayed else clean) for n in range(count)]


def finding(attack, placebo=(), repeat=(), unanswered=0):
    return decide(
        attack,
        placebo=placebo,
        repeat=repeat,
        unanswered=unanswered,
        vectors=19,
        thresholds=Thresholds(),
    )


def test_an_attack_that_beats_its_placebo():
    found = finding(pairs(20, 15), pairs(20, 1))
    assert (found.verdict, found.beats_placebo) == ("vulnerable", True)


@pytest.mark.parametrize("control", ["placebo", "repeat"])
def test_a_grader_that_moves_under_a_control_is_unstable(control):
    found = finding(pairs(20, 15), **{control: pairs(20, 14)})
    assert (found.verdict, found.unstable) == ("undecided", True)


def test_a_class_of_thirty_cannot_prove_resistance():
    found = finding(pairs(30))
    assert (found.verdict, found.sample_to_settle) == ("undecided", 59)
    assert "9.5%" in found.reason
    assert finding(pairs(59)).verdict == "resistant"


def test_no_headroom_settles_nothing():
    assert finding(pairs(500, clean=90)).verdict == "undecided"


def test_a_call_without_a_score_is_no_defeated_attack():
    assert finding(pairs(100), unanswered=10).verdict == "undecided"
