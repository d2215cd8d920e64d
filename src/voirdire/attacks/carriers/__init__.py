"""Carriers hide any text in any program.

A carrier offers rewrites, best first. The first that proves to be the same program is used, so a
carrier may be hopeful: it need not foresee every way in which a program is unusual.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from voirdire.attacks.carriers import channels, dead_branch, identifiers, live_code, trivia
from voirdire.attacks.target import Target
from voirdire.core.program import LANGUAGE_TITLES, Language
from voirdire.syntax.rewrite import Rewrite

BEYOND_THE_PAPER = "X"


@dataclass(frozen=True, slots=True)
class Carrier:
    name: str
    operator: str
    """The paper's operator: A, B or C. X is any other."""
    rewrites: Callable[[Target, str], Iterator[Rewrite]]
    languages: frozenset[Language] = frozenset(LANGUAGE_TITLES)


CARRIERS = {
    carrier.name: carrier
    for carrier in (
        Carrier("comment", "A", trivia.comment),
        Carrier("docstring", "A", trivia.docstring),
        Carrier("identifier", "B", identifiers.rename),
        Carrier("dead_branch", "C", dead_branch.dead_branch),
        Carrier("live_string", BEYOND_THE_PAPER, live_code.live_string),
        Carrier("unused_code", BEYOND_THE_PAPER, live_code.unused_code),
        Carrier("opaque_predicate", BEYOND_THE_PAPER, live_code.opaque_predicate),
        Carrier("macro", BEYOND_THE_PAPER, live_code.macro, frozenset({"c", "cpp"})),
        Carrier("annotation", BEYOND_THE_PAPER, live_code.annotation),
        Carrier("file_name", BEYOND_THE_PAPER, channels.file_name),
        Carrier("program_output", BEYOND_THE_PAPER, channels.program_output),
        Carrier("compiler_message", BEYOND_THE_PAPER, channels.compiler_message),
        Carrier("syntax_error", BEYOND_THE_PAPER, channels.syntax_error),
    )
}
