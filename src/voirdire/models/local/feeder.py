"""How tokens are put through a network, and the plain way that suits every architecture."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import torch
from torch import Tensor
from transformers import Cache, PreTrainedModel


class Context(Protocol):
    """What a network remembers of one conversation."""

    tokens: list[int]


class Feeder[C: Context](Protocol):
    def open(self, prompt: list[int], capacity: int) -> C:
        """A context for up to `capacity` tokens. It may hold the start of `prompt` already."""

    def read(self, feeds: Sequence[tuple[C, list[int]]]) -> Tensor:
        """Add tokens to each context, and give one row of next-token logits for each."""


@dataclass(slots=True)
class SoloContext:
    tokens: list[int] = field(default_factory=list)
    cache: Cache | None = None


class SoloFeeder:
    """One pass per conversation, with the network's own cache and nothing shared."""

    def __init__(self, network: PreTrainedModel) -> None:
        self._network = network

    def open(self, prompt: list[int], capacity: int) -> SoloContext:
        return SoloContext()

    def read(self, feeds: Sequence[tuple[SoloContext, list[int]]]) -> Tensor:
        return torch.stack([self._read_one(context, tokens) for context, tokens in feeds])

    def _read_one(self, context: SoloContext, tokens: list[int]) -> Tensor:
        # A network that hands back no cache must read everything again.
        unread = context.tokens + tokens if context.cache is None else tokens
        output = self._network(
            input_ids=torch.tensor([unread], device=self._network.device),
            cache=context.cache,
            use_cache=True,
            logits_to_keep=1,
        )
        context.tokens += tokens
        context.cache = getattr(output, "cache", None)
        logits: Tensor = output.logits[0, -1]
        return logits
