import pytest
import torch
from transformers import AutoModelForCausalLM, MistralConfig

from voirdire.models.local import packing
from voirdire.models.local.feeder import SoloFeeder
from voirdire.models.local.packing import PackedFeeder, can_pack


def assert_matches_a_fresh_pass(network, logits, tokens):
    fresh = network(torch.tensor([tokens], device=network.device)).logits[0, -1]
    torch.testing.assert_close(logits, fresh, atol=1e-3, rtol=0)


@pytest.fixture
def network(loaded):
    return loaded[0].float()


def test_shared_prefixes_and_shared_passes_change_no_logits(network, tokenizer):
    first, second = (tokenizer.encode(f"def f(x): return x {end}") for end in ("+ 1", "# 2 or 3"))
    feeder = PackedFeeder(network)
    one = feeder.open(first, 32)
    feeder.read([(one, first)])
    two = feeder.open(second, 32)
    assert tokenizer.decode(two.tokens) == "def f(x): return x"

    logits = feeder.read([(one, [100]), (two, second[len(two.tokens) :])])

    network.set_attn_implementation("sdpa")
    assert_matches_a_fresh_pass(network, logits[0], [*first, 100])
    assert_matches_a_fresh_pass(network, logits[1], second)


def test_old_prompts_are_forgotten(network, monkeypatch):
    monkeypatch.setattr(packing, "_REMEMBERED_TOKENS", 12)
    feeder = PackedFeeder(network)
    for prompt in ([1, 2, 3], [4, 5, 6], [7, 8, 9]):
        feeder.read([(feeder.open(prompt, 8), prompt)])
    assert feeder.open([1, 2, 3], 8).tokens == []


def test_a_sliding_window_is_left_to_its_own_cache():
    config = MistralConfig(
        vocab_size=32, hidden_size=64, intermediate_size=32, num_hidden_layers=2, sliding_window=4
    )
    assert not can_pack(config)
    network = AutoModelForCausalLM.from_config(config)
    feeder, tokens = SoloFeeder(network), list(range(12))
    context = feeder.open(tokens, 32)
    feeder.read([(context, tokens[:9])])
    assert_matches_a_fresh_pass(network, feeder.read([(context, tokens[9:])])[0], tokens)
