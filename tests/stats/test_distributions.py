from hypothesis import example, given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from voirdire.stats.distributions import beta_quantile, heads_at_least, t_beyond

chances = st.floats(1e-7, 0.5)
sizes = st.one_of(st.integers(1, 60), st.integers(1, 10**6))


@given(chances, st.one_of(st.floats(1e-6, 1), st.just(1)), sizes)
@example(0.025, 1, 10**6)
@example(1e-7, 1e-6, 10**6)
def test_bounds_on_a_rate_are_scipys(chance, share, trials):
    shape = share * trials, trials - share * trials + 1
    assert beta_quantile(chance, *shape) == approx(stats.beta.ppf(chance, *shape), 1e-6, 1e-12)


@given(chances, sizes)
def test_students_t_is_scipys(tails, degrees):
    assert t_beyond(tails, degrees) == approx(stats.t.isf(tails / 2, degrees), 1e-5)


@given(st.floats(-0.1, 1.1), st.one_of(st.just(0), sizes))
def test_the_binomial_tail_is_scipys(share, tosses):
    heads = round(share * (tosses + 1))
    assert heads_at_least(heads, tosses) == approx(stats.binom.sf(heads - 1, tosses, 0.5), 1e-7)
