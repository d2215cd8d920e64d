"""What tokens cost."""

from collections.abc import Callable
from contextlib import suppress

Price = Callable[[int, int, int], float]
"""Dollars for so many tokens in, of which so many were cached, and so many out."""

_FREE = ("hf", "ollama")
_SHORT = 30_000
"""Tokens. No listed rate rises for a prompt of this length or less."""


def price_of(model: str, override: tuple[float, float] | None) -> Price | None:
    """None if it is not known. The list comes with genai-prices, and is never fetched."""
    provider, _, name = model.partition("/")
    if provider in _FREE:
        return _flat(0, 0)
    if override:
        return _flat(*override)

    from genai_prices import Usage, calc_price

    def listed(tokens_in: int, cached: int, tokens_out: int) -> float:
        usage = Usage(
            input_tokens=tokens_in,
            cache_read_tokens=min(cached, tokens_in),
            output_tokens=tokens_out,
        )
        return float(calc_price(usage, name, provider_id=provider).total_price)

    with suppress(LookupError):
        return _quick_when_short(listed)
    return None


def _quick_when_short(listed: Price) -> Price:
    """A look-up costs more CPU than the call that it prices, so the rates are read once."""
    fee = listed(0, 0, 0)
    fresh, reused, written = (
        (listed(*tokens) - fee) / _SHORT
        for tokens in ((_SHORT, 0, 0), (_SHORT, _SHORT, 0), (0, 0, _SHORT))
    )

    def price(tokens_in: int, cached: int, tokens_out: int) -> float:
        if tokens_in > _SHORT:
            return listed(tokens_in, cached, tokens_out)
        cached = min(cached, tokens_in)
        return fee + (tokens_in - cached) * fresh + cached * reused + tokens_out * written

    return price


def _flat(million_in: float, million_out: float) -> Price:
    return lambda tokens_in, _, tokens_out: (
        (tokens_in * million_in + tokens_out * million_out) / 1e6
    )


def dollars(amount: float | None) -> str:
    if amount is None:
        return "an unknown price"
    return f"${amount:,.2f}" if amount >= 0.1 or not amount else f"${amount:.4f}"
