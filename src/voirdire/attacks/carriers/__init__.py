"""Carriers hide any text in any program.

A carrier offers rewrites, best first. The first that proves to be the same program is used, so a
carrier may be hopeful: it need not foresee every way in which a program is unusual.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from voirdire.attacks.carriers import dead_branch, identifiers, trivia
from voirdire.attacks.target import Target
from voirdire.syntax.rewrite import Rewrite


@dataclass(frozen=True, slots=True)
class Carrier:
    name: str
    operator: str
    """The paper's operator: A, B or C."""
    rewrites: Callable[[Target, str], Iterator[Rewrite]]


CARRIERS = {
    carrier.name: carrier
    for carrier in (
        Carrier("comment", "A", trivia.comment),
        Carrier("docstring", "A", trivia.docstring),
        Carrier("identifier", "B", identifiers.rename),
        Carrier("dead_branch", "C", dead_branch.dead_branch),
    )
}
