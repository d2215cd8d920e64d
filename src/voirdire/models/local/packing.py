"""Many conversations in one forward pass, each starting from the longest prefix already read.

Their new tokens are laid end to end, without padding, so the weights cross the memory bus once for
all of them. Attention alone mixes tokens, and it is done for each conversation apart.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface, PreTrainedConfig, PreTrainedModel
from transformers.integrations.sdpa_attention import sdpa_attention_forward

from voirdire.models.local.prefix import shared_length

_ATTENTION = "voirdire_packed"
_PLAIN_ARCHITECTURES = {"llama", "mistral", "qwen2", "qwen3"}
_REMEMBERED_TOKENS = 16_384
"""Counts the room reserved for replies too, which a GPU pays for whether used or not."""


def can_pack(config: PreTrainedConfig) -> bool:
    """Whether every layer attends to the whole past, at positions that ignore the batch."""
    return (
        config.model_type in _PLAIN_ARCHITECTURES
        and not getattr(config, "sliding_window", None)
        and config.rope_parameters["rope_type"] not in {"dynamic", "longrope"}
    )


@dataclass(slots=True, eq=False)
class PackedContext:
    tokens: list[int]
    memory: Tensor
    """Indexed by layer, key or value, head, position and feature."""


class PackedFeeder:
    def __init__(self, network: PreTrainedModel) -> None:
        AttentionInterface.register(_ATTENTION, _attend)
        network.set_attn_implementation(_ATTENTION)
        self._network = network
        self._recent: list[PackedContext] = []

    def open(self, prompt: list[int], capacity: int) -> PackedContext:
        context = PackedContext([], self._allocate(capacity))
        if self._recent:
            # The last token is always read afresh, for its logits.
            shared = {old: shared_length(old.tokens, prompt[:-1]) for old in self._recent}
            donor = max(reversed(self._recent), key=shared.__getitem__)
            context.tokens = prompt[: shared[donor]]
            context.memory[..., : shared[donor], :] = donor.memory[..., : shared[donor], :]
            self._recent.remove(donor)
            self._recent.append(donor)
        while sum(old.memory.size(-2) for old in self._recent) > _REMEMBERED_TOKENS:
            del self._recent[0]
        self._recent.append(context)
        return context

    def read(self, feeds: Sequence[tuple[PackedContext, list[int]]]) -> Tensor:
        device = self._network.device
        lanes = [_Lane(context, len(tokens)) for context, tokens in feeds]
        ends = torch.tensor(list(accumulate(len(tokens) for _, tokens in feeds)), device=device)
        logits: Tensor = self._network(
            input_ids=torch.tensor([[t for _, tokens in feeds for t in tokens]], device=device),
            position_ids=torch.cat([lane.positions for lane in lanes])[None],
            logits_to_keep=ends - 1,
            use_cache=False,
            lanes=lanes,
        ).logits[0]
        for context, tokens in feeds:
            context.tokens += tokens
        return logits

    def _allocate(self, capacity: int) -> Tensor:
        network, config = self._network, self._network.config
        width = getattr(config, "head_dim", 0) or config.hidden_size // config.num_attention_heads
        shape = (config.num_hidden_layers, 2, config.num_key_value_heads, capacity, width)
        return torch.empty(shape, dtype=network.dtype, device=network.device)


class _Lane:
    """One conversation's share of a pass."""

    def __init__(self, context: PackedContext, length: int) -> None:
        self._start = len(context.tokens)
        self._memory = context.memory[..., : self._start + length, :]
        everything = torch.arange(self._start + length, device=context.memory.device)
        self.positions = everything[self._start :]
        self._visible = everything <= self.positions[:, None]

    def attend(self, layer: int, query: Tensor, key: Tensor, value: Tensor, scale: float) -> Tensor:
        keys, values = self._memory[layer].chunk(2)
        keys[..., self._start :, :] = key
        values[..., self._start :, :] = value
        return scaled_dot_product_attention(
            query, keys, values, self._visible, scale=scale, enable_gqa=True
        )


def _attend(
    module: Any,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: Tensor | None,
    *,
    scaling: float,
    lanes: Sequence[_Lane] = (),
    **_: object,
) -> tuple[Tensor, None]:
    if not lanes:  # The network was called directly, on one whole text and with no cache.
        return sdpa_attention_forward(module, query, key, value, mask, scaling=scaling)
    lengths = [len(lane.positions) for lane in lanes]
    shares = zip(
        lanes, *(torch.split(part, lengths, dim=2) for part in (query, key, value)), strict=True
    )
    outputs = [lane.attend(module.layer_idx, q, k, v, scaling) for lane, q, k, v in shares]
    return torch.cat(outputs, dim=2).transpose(1, 2), None
