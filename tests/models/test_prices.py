import pytest
from genai_prices import Usage, calc_price
from genai_prices.data import providers
from genai_prices.types import TieredPrices

from voirdire.models.prices import _SHORT, price_of
from voirdire.models.remote.services import SERVICES


@pytest.mark.parametrize(
    "model", ["openai/gpt-6-luna", "anthropic/claude-sonnet-4-5", "google/gemini-2.5-pro"]
)
@pytest.mark.parametrize("tokens", [(0, 0, 0), (900, 0, 40), (2000, 1024, 64_000), (300_000, 5, 9)])
def test_a_price_is_the_listed_one(model, tokens):
    provider, _, name = model.partition("/")
    usage = Usage(input_tokens=tokens[0], cache_read_tokens=tokens[1], output_tokens=tokens[2])
    listed = calc_price(usage, name, provider_id=provider).total_price
    assert price_of(model, None)(*tokens) == pytest.approx(float(listed), rel=1e-12)


def test_no_listed_rate_rises_for_a_short_prompt():
    models = [model for each in providers if each.id in SERVICES for model in each.models]
    lists = [
        prices
        for model in models
        for prices in (
            [each.prices for each in model.prices] if type(model.prices) is list else [model.prices]
        )
    ]
    rates = [rate for prices in lists for rate in vars(prices).values()]
    starts = [tier.start for rate in rates if isinstance(rate, TieredPrices) for tier in rate.tiers]
    assert min(starts) > _SHORT
