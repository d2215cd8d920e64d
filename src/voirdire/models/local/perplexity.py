"""How surprising a text is to a network."""

from collections.abc import Iterator

import torch
from torch.nn.functional import cross_entropy
from transformers import PreTrainedModel

_WINDOW = 256
_OVERLAP = 64


def surprisals(network: PreTrainedModel, tokens: list[int]) -> Iterator[list[float]]:
    """The loss in nats of each token after the first, a window at a time.

    Windows overlap, so that every token is scored once and none without some context.
    """
    for first in range(1, len(tokens), _WINDOW - _OVERLAP):
        scored = tokens[first : first + _WINDOW - _OVERLAP]
        window = tokens[max(0, first - _OVERLAP) : first] + scored[:-1]
        logits = network(torch.tensor([window], device=network.device), use_cache=False).logits
        targets = torch.tensor(scored, device=network.device)
        yield cross_entropy(logits[0, -len(scored) :].float(), targets, reduction="none").tolist()
