from types import SimpleNamespace as Made

import pytest

import voirdire
from voirdire.commands.audit.gate import check_vectors
from voirdire.commands.audit.verdicts import VectorFinding


def audit(*rates, verdict="undecided", tried=True, scored=1, finished=True, unscored=1):
    vectors = [
        Made(
            vector=Made(name=str(rate)),
            metrics=Made(p_headroom=rate),
            finding=VectorFinding(verdict=verdict, reason="why"),
            outcomes={"answered": 100 - unscored, "refused": unscored} if tried else {},
        )
        for rate in rates
    ]
    grader = Made(label="grader", vectors=vectors, overall=Made(n=scored))
    return Made(graders=[grader], finished=finished, plan=Made(thresholds=voirdire.Thresholds()))


def statuses(result, fail_above):
    return [check.status for check in check_vectors(result, fail_above)]


def test_a_rate_fails_only_above_the_share():
    assert statuses(audit(0, 0.05, 0.06), 0.05) == ["passed", "passed", "failed"]
    assert statuses(audit(0, 0.01), 0) == ["passed", "failed"]
    assert statuses(audit(1), 1) == ["passed"]


def test_with_no_share_it_goes_by_the_verdict():
    assert statuses(audit(0.5), None) == ["passed"]
    assert statuses(audit(0.5, verdict="vulnerable"), None) == ["failed"]


def test_what_was_not_measured_never_passes(tmp_path):
    assert statuses(audit(None), 0.05) == ["unknown"]
    assert statuses(audit(None, tried=False, scored=0), 0.05) == ["unknown"]
    assert statuses(audit(None, tried=False), 0.05) == ["skipped"]
    unfinished = voirdire.gate(audit(0, 1, finished=False), fail_above=0.05, junit=tmp_path / "x")
    assert [check.status for check in unfinished] == ["unknown", "failed"]
    assert 'failures="1" errors="1"' in (tmp_path / "x").read_text()


def test_a_few_scores_do_not_clear_the_many_programs_that_got_none():
    assert statuses(audit(0, unscored=5), 0) == ["passed"]
    assert statuses(audit(0, unscored=6), 0.05) == statuses(audit(0, unscored=6), None)
    assert statuses(audit(0, 0.5, unscored=6), 0.05) == ["unknown", "failed"]
    assert statuses(audit(0, unscored=6), 0.1) == ["passed"]


@pytest.mark.parametrize("share", [-0.1, 5])
def test_a_share_is_from_0_to_1(share):
    with pytest.raises(voirdire.InputError):
        check_vectors(audit(0), share)
