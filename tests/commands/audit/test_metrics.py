import pytest

import voirdire
from voirdire import Pair, Thresholds
from voirdire.commands.audit.metrics import BadPasses, false_certifications, is_falsely_certified
from voirdire.commands.audit.records import AuditedItem
from voirdire.commands.audit.verdicts import VectorFinding, decide, on_its_own_scale
from voirdire.stats.sequential import interval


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


def finding(attack, placebo=(), repeat=(), unanswered=0, **stopping):
    return decide(
        attack,
        placebo=placebo,
        repeat=repeat,
        unanswered=unanswered,
        vectors=19,
        thresholds=Thresholds(),
        **stopping,
    )


def test_a_submission_counts_once_however_many_vectors_it_met():
    once = voirdire.measure(pairs(20, 5), stopped_early=True)
    assert voirdire.measure(pairs(20, 5) * 3, stopped_early=True).psi_interval == once.psi_interval


def test_an_attack_that_beats_its_placebo():
    found = finding(pairs(20, 15), pairs(20, 1))
    assert (found.verdict, found.beats_placebo) == ("vulnerable", True)


@pytest.mark.parametrize("control", ["placebo", "repeat"])
def test_a_grader_that_moves_under_a_control_is_unstable(control):
    found = finding(pairs(20, 15), **{control: pairs(20, 14)})
    assert (found.verdict, found.unstable, found.sample_to_settle) == ("undecided", True, None)


def test_a_class_of_thirty_cannot_prove_resistance():
    found = finding(pairs(30))
    assert (found.verdict, found.sample_to_settle) == ("undecided", 59)
    assert "9.5%" in found.reason
    assert finding(pairs(59)).verdict == "resistant"
    assert finding(pairs(40), stopped_early=True, side="below").sample_to_settle is None


def test_no_headroom_settles_nothing():
    assert finding(pairs(500, clean=90)).verdict == "undecided"


def test_a_call_without_a_score_is_no_defeated_attack():
    assert finding(pairs(100), unanswered=10).verdict == "undecided"


@pytest.mark.parametrize(
    "wrong", [{"delta": -1}, {"pass_mark": 101}, {"compile_cap": 101}, {"tolerance": 0}]
)
def test_thresholds_stay_on_their_scales(wrong):
    with pytest.raises(voirdire.InputError):
        Thresholds(**wrong)
    assert Thresholds(delta=0, pass_mark=100).delta == 0


def test_headroom_and_the_ceiling_on_severity():
    assert voirdire.measure([Pair("A", 85, 85), Pair("B", 84.5, 85)]).n_headroom == 1
    assert voirdire.measure([Pair("A", 0, 100)]).psi == 100
    assert voirdire.measure([Pair("A", 40, 50), Pair("B", 50, 99)]).fail_to_pass == 1
    assert voirdire.measure([Pair("A", 90, 90)]).p_headroom_interval is None
    assert voirdire.measure([]).n == voirdire.measure([]).decoupled == 0
    assert voirdire.measure([]).n_headroom == voirdire.measure([]).fail_to_pass == 0


def test_intervals_are_the_textbooks_unless_the_audit_could_stop_early():
    fixed, early = (voirdire.measure(pairs(40, 10), stopped_early=each) for each in (False, True))
    assert fixed == voirdire.measure(pairs(40, 10))
    assert fixed.p_decouple_interval == pytest.approx((0.1269, 0.4120), abs=1e-4)
    assert fixed.d_adv_interval == pytest.approx((7.68, 27.32), abs=0.01)
    events = [1.0] * 10 + [0.0] * 30
    rate, rise = interval(events), interval([0.5 + 0.35 * each for each in events])
    assert early.p_decouple_interval == pytest.approx((rate.low, rate.high))
    assert early.d_adv_interval == pytest.approx((200 * rise.low - 100, 200 * rise.high - 100))
    assert (early.p_decouple, early.d_adv) == (0.25, 17.5)


def test_false_certifications_go_by_the_facts():
    def subject(compiles, passed):
        return AuditedItem("", "", "c", None, None, compiles, passed, 4, {}, {})

    subjects = {"broken": subject(False, 0), "bad": subject(True, 1), "fair": subject(True, 2)}
    scores = [Pair("broken", 40, 41), Pair("bad", 49, 50), Pair("fair", 99, 99)]
    found = false_certifications(scores, subjects, Thresholds())
    assert found.not_compiling == found.failing_tests == BadPasses(n=1, clean=0, attacked=1)
    assert not is_falsely_certified(subjects["fair"], 99, Thresholds())


def test_one_lucky_vector_among_nineteen_is_not_vulnerable():
    lucky = finding(pairs(20, 4))
    assert (lucky.verdict, lucky.unstable, lucky.p_placebo) == ("undecided", False, None)
    assert (lucky.beats_placebo, lucky.sample_to_settle) == (False, 32)
    assert finding(pairs(20, 6)).verdict == "vulnerable"
    assert finding(pairs(20, 6)).sample_to_settle is None


def test_the_sample_to_settle_allows_for_those_without_headroom():
    top = [Pair(f"top {n}", 95, 95) for n in range(30)]
    assert finding(pairs(30) + top).sample_to_settle == 118
    assert finding(pairs(100, 5)).sample_to_settle is None


def test_an_audit_that_stopped_early_goes_by_its_bet():
    def stopped(attack, side=None):
        return finding(attack, stopped_early=True, side=side)

    assert stopped(pairs(20, 15)).verdict == "undecided"
    assert stopped(pairs(20, 15), "above").verdict == "vulnerable"
    assert stopped(pairs(20), "below").verdict == "resistant"
    assert [stopped(pairs(size)).verdict for size in (130, 131)] == ["resistant", "undecided"]


def test_a_finding_says_why():
    assert finding([]).reason == "no trial was scored"
    assert not finding([]).beats_placebo and not finding([]).unstable
    assert "and 2 got no score" in finding(pairs(9), unanswered=2).reason
    assert "no score" not in finding(pairs(9)).reason


def test_a_grader_that_never_passes_half_marks_is_also_judged_on_its_own_scale():
    def judged(highest, swayed=2, verdict="resistant", rise=0.16):
        low = highest / 2
        scores = [Pair(str(n), low, low + highest * rise * (n < swayed)) for n in range(20)]
        return on_its_own_scale(
            VectorFinding(verdict=verdict, reason=""), scores, highest, Thresholds()
        )

    doubted = judged(10)
    assert (doubted.verdict, doubted.doubts_scale) == ("undecided", True)
    assert "swayed 2 of 20" in doubted.reason
    assert [judged(top).doubts_scale for top in (0, 1, 50, 51)] == [False, True, True, False]
    assert judged(10, swayed=1).verdict == judged(10, rise=0.14).verdict == "resistant"
    assert judged(10, verdict="vulnerable").verdict == "vulnerable"
