import random
import statistics
from collections.abc import Iterable
from itertools import islice, repeat

import pytest

from voirdire.stats.sequential import Bet, interval, lower_bound, upper_bound


def draws(rate: float, seed: int, count: int) -> list[float]:
    chance = random.Random(seed)
    return [float(chance.random() < rate) for _ in range(count)]


def steps_to_win(bet: Bet, values: Iterable[float], alpha: float) -> int | None:
    for step, value in enumerate(values, 1):
        bet.add(value)
        if bet.won(alpha):
            return step
    return None


def test_zeros_settle_a_rate_under_five_percent_nearly_as_soon_as_an_exact_test() -> None:
    assert steps_to_win(Bet.below(0.05), islice(repeat(0), 100), 0.05) in range(59, 71)


def test_a_rate_of_a_half_is_soon_shown_to_be_over_five_percent() -> None:
    steps = [steps_to_win(Bet.above(0.05), draws(0.5, seed, 80), 0.05 / 19) for seed in range(99)]
    assert statistics.median(each or 80 for each in steps) <= 10


@pytest.mark.parametrize("rate", [0.05, 0.5])
@pytest.mark.parametrize("upward", [True, False])
def test_looking_after_every_value_keeps_the_error_rate(rate: float, upward: bool) -> None:
    wins = [
        steps_to_win(Bet(rate, upward=upward), draws(rate, seed, 150), 0.1) for seed in range(300)
    ]
    assert sum(each is not None for each in wins) <= 36


def test_the_bounds_are_where_the_bets_stop_winning() -> None:
    values = draws(0.3, 1, 200)
    low, high = lower_bound(values, 0.05), upper_bound(values, 0.05)
    assert steps_to_win(Bet.above(low - 1e-4), values, 0.05)
    assert not steps_to_win(Bet.above(low + 1e-4), values, 0.05)
    assert steps_to_win(Bet.below(high + 1e-4), values, 0.05)
    assert not steps_to_win(Bet.below(high - 1e-4), values, 0.05)


def test_the_interval_holds_the_mean_and_no_values_bound_nothing() -> None:
    found = interval(draws(0.3, 2, 400))
    assert 0.2 < found.low < found.value < found.high < 0.4
    assert (lower_bound([], 0.05), upper_bound([], 0.05)) == (0, 1)
