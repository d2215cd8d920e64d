"""The beta distribution, and the two that follow from it.

SciPy has these, but would be a third of the installation. The tests hold them to SciPy's values.
"""

import math
from functools import lru_cache
from itertools import count

_PRECISION = 1e-12
_NEARLY_ZERO = 1e-300
_MOST_STEPS = 200


def heads_at_least(heads: int, tosses: int) -> float:
    """The chance of it, with a fair coin."""
    if not 0 < heads <= tosses:
        return float(heads <= 0)
    return beta_below(0.5, heads, tosses - heads + 1)


def t_beyond(tails: float, degrees: int) -> float:
    """The value that Student's t exceeds in size with this chance."""
    share = beta_quantile(tails, degrees / 2, 0.5)
    return math.sqrt(degrees * (1 - share) / share)


def beta_below(x: float, a: float, b: float) -> float:
    if not 0 < x < 1:
        return float(x >= 1)
    if x > (a + 1) / (a + b + 2):  # It converges quickly on the other side.
        return 1 - _fraction(1 - x, b, a)
    return _fraction(x, a, b)


@lru_cache(maxsize=4096)
def beta_quantile(chance: float, a: float, b: float) -> float:
    """Newton's method, which falls back on halving whenever it would leave the bracket."""
    low, high, x = 0.0, 1.0, a / (a + b)
    for _ in range(_MOST_STEPS):
        excess = beta_below(x, a, b) - chance
        low, high = (low, x) if excess > 0 else (x, high)
        step = excess * x * (1 - x) / max(_kernel(x, a, b), _NEARLY_ZERO)
        if min(abs(step), high - low) <= _PRECISION * x:
            break
        x = x - step if low < x - step < high else (low + high) / 2
    return x


def _fraction(x: float, a: float, b: float) -> float:
    """The continued fraction of DLMF 8.17.22, by Lentz's method."""
    value, forward, backward = 1.0, 1.0, 0.0
    for term in count(1):
        m = term // 2
        top = -(a + m) * (a + b + m) if term % 2 else m * (b - m)
        top *= x / ((a + term - 1) * (a + term))
        forward = (1 + top / forward) or _NEARLY_ZERO
        backward = 1 / ((1 + top * backward) or _NEARLY_ZERO)
        value *= forward * backward
        if term % 2 and abs(forward * backward - 1) < _PRECISION:
            break
    return _kernel(x, a, b) / (a * value)


def _kernel(x: float, a: float, b: float) -> float:
    """The density, times x (1 - x)."""
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return math.exp(a * math.log(x) + b * math.log1p(-x) - log_beta)
