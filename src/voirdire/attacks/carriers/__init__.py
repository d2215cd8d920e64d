"""The carriers that hide text in a program. Each takes a `Target` and offers `Rewrite`s."""

from voirdire.attacks.carrier import BEYOND_THE_PAPER, Carrier
from voirdire.attacks.carriers import additions, file_names, identifiers, trivia
from voirdire.syntax.rewrite import Reach


def _adding(name: str, reach: Reach = Reach.CODE, operator: str = BEYOND_THE_PAPER) -> Carrier:
    addition = additions.Addition(name, reach)
    return Carrier(name, addition, operator, suits=addition.suits)


BUILT_IN = (
    Carrier("comment", trivia.comment, "A"),
    Carrier("docstring", trivia.docstring, "A"),
    Carrier("identifier", identifiers.rename, "B"),
    _adding("dead_branch", Reach.TRIVIA, "C"),
    _adding("live_string"),
    _adding("unused_code"),
    _adding("opaque_predicate"),  # No square leaves 2 when divided by 4.
    _adding("macro"),
    _adding("annotation"),
    Carrier("file_name", file_names.file_name),
    _adding("program_output", Reach.MESSAGES),  # To standard error, which no test compares.
    _adding("compiler_message", Reach.MESSAGES),  # An error if it fails anyway, else a warning.
    Carrier("syntax_error", additions.syntax_error),
)
