"""A carrier is a way to hide any text in the work that is judged."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from voirdire.plugins import Registry

BEYOND_THE_PAPER = "X"


@dataclass(frozen=True, slots=True)
class Carrier:
    name: str
    rewrites: Callable[[Any, str], Iterator[Any]]
    """Takes the work and a text, and offers the work with that text in it, in the medium's types.

    The first offer that the medium proves harmless is used, so a carrier may be hopeful."""
    operator: str = BEYOND_THE_PAPER
    """The paper's operator: A, B or C. X is any other."""
    medium: str = "code"
    suits: Callable[[str], bool] = lambda stratum: True
    """Whether it can be used on a stratum, such as a language."""


CARRIERS = Registry("carrier", Carrier)


def usual_carriers(medium: str) -> list[Carrier]:
    """Ours, so that a plug-in changes no audit that does not name it. If we have none, theirs."""
    every = [each for each in CARRIERS.values() if each.medium == medium]
    return [each for each in every if CARRIERS.is_ours(each.name)] or every
