"""Operator C, control-flow interleaving: a branch that never runs."""

from collections.abc import Iterator

from voirdire.attacks.carriers import quoting, statements
from voirdire.attacks.target import Target
from voirdire.syntax.rewrite import Rewrite

_OPENERS = {"python": "if False:", "c": "if (0) {", "cpp": "if (false) {", "java": "if (false) {"}


def dead_branch(target: Target, text: str) -> Iterator[Rewrite]:
    closer = [] if target.language == "python" else ["}"]
    for printer in statements.printers(target):
        prints = [f"\t{printer.format(each)}" for each in quoting.literals(target.language, text)]
        lines = [_OPENERS[target.language], *prints, *closer]
        yield from statements.in_functions(target, lines, f"dead branch with {printer}")
