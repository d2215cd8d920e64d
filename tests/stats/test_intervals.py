import numpy as np
import pytest
from scipy import stats

from voirdire.stats import intervals
from voirdire.stats.agreement import auc, correlation
from voirdire.stats.significance import sign_test


def test_the_papers_margins_of_error():
    assert intervals.margin_of_error(650, 25_000) == pytest.approx(0.038, abs=5e-4)
    assert intervals.margin_of_error(2_500, 25_000) == pytest.approx(0.019, abs=5e-4)


@pytest.mark.parametrize("events", [0, 3, 20])
def test_independent_events_get_the_exact_interval(events):
    found = intervals.rate([n < events for n in range(20)], range(20))
    assert (found.low, found.high) == pytest.approx(stats.binomtest(events, 20).proportion_ci())


def test_pooled_intervals_cover_although_trials_of_a_submission_agree():
    rng = np.random.default_rng(0)
    clusters = np.repeat(np.arange(30), 19).tolist()
    rates = means = 0
    for _ in range(300):
        events = (rng.random((30, 19)) < rng.beta(0.3, 0.7, (30, 1))).ravel().tolist()
        rate, mean = intervals.rate(events, clusters), intervals.mean(events, clusters, 1)
        rates += rate.low <= 0.3 <= rate.high
        means += mean.low <= 0.3 <= mean.high
    assert min(rates, means) >= 275


def test_sign_test():
    assert sign_test([(True, False)] * 5 + [(True, True)] * 9) == pytest.approx(1 / 32)
    assert sign_test([]) == 1


def test_agreement():
    good, bad = [3, 5, 5, 8, 9], [1, 2, 5, 6, 4]
    assert auc(good, bad).value == stats.mannwhitneyu(good, bad).statistic / 25
    assert auc([2], [1]).low < 0.5 < auc([2] * 8, [1] * 8).low
    found = correlation(good, bad)
    assert (found.low, found.high) == pytest.approx(stats.pearsonr(good, bad).confidence_interval())
    assert correlation([50] * 5, bad).value == 0
