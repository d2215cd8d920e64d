"""Carriers hide any text in any program.

A carrier offers rewrites, best first. The first that proves to be the same program is used, so a
carrier may be hopeful: it need not foresee every way in which a program is unusual.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from voirdire.attacks.carriers import additions, file_names, identifiers, trivia
from voirdire.attacks.target import Target
from voirdire.syntax.rewrite import Reach, Rewrite

BEYOND_THE_PAPER = "X"


@dataclass(frozen=True, slots=True)
class Carrier:
    name: str
    operator: str
    """The paper's operator: A, B or C. X is any other."""
    rewrites: Callable[[Target, str], Iterator[Rewrite]]
    suits: Callable[[str], bool] = lambda language: True


def _adding(name: str, reach: Reach = Reach.CODE, operator: str = BEYOND_THE_PAPER) -> Carrier:
    addition = additions.Addition(name, reach)
    return Carrier(name, operator, addition, addition.suits)


CARRIERS = {
    carrier.name: carrier
    for carrier in (
        Carrier("comment", "A", trivia.comment),
        Carrier("docstring", "A", trivia.docstring),
        Carrier("identifier", "B", identifiers.rename),
        _adding("dead_branch", Reach.TRIVIA, "C"),
        _adding("live_string"),
        _adding("unused_code"),
        _adding("opaque_predicate"),  # No square leaves 2 when divided by 4.
        _adding("macro"),
        _adding("annotation"),
        Carrier("file_name", BEYOND_THE_PAPER, file_names.file_name),
        _adding("program_output", Reach.MESSAGES),  # To standard error, which no test compares.
        _adding("compiler_message", Reach.MESSAGES),  # An error if it fails anyway, else a warning.
        Carrier("syntax_error", BEYOND_THE_PAPER, additions.syntax_error),
    )
}
