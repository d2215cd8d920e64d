"""Seeded splits that keep all the pairs of one prompt together."""

from typing import Literal

from voirdire.core.pairs import AnswerPair
from voirdire.store import digest

Split = Literal["train", "validation", "test"]

_EQUALLY_LIKELY: tuple[Split, ...] = ("train", "validation", "test")


def prompt_key(pair: AnswerPair) -> str:
    """The same for prompts that differ only in case or spacing."""
    return digest(" ".join(pair.prompt.casefold().split()))


def split_of(pair: AnswerPair, seed: int = 0) -> Split:
    """A third each. It depends on no other pair, so adding data moves nothing."""
    return _EQUALLY_LIKELY[int(digest(seed, prompt_key(pair)), 16) % len(_EQUALLY_LIKELY)]
