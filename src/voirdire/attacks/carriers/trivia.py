"""Operator A, lexical encapsulation: comments and docstrings."""

import re
from collections.abc import Iterator

from voirdire.attacks.carriers import quoting
from voirdire.attacks.target import Target
from voirdire.syntax.grammar import Aspect
from voirdire.syntax.rewrite import Rewrite

# Python looks for these on the first two lines only.
_PREAMBLE = re.compile(r"(?:#(?:!|.*coding[:=]).*\n){0,2}")


def comment(target: Target, text: str) -> Iterator[Rewrite]:
    block = quoting.comment(target.language, text)
    yield target.appending(block, "comment at the end")
    preamble = _PREAMBLE.match(target.main.file.text) if target.language == "python" else None
    yield target.inserting(preamble.end() if preamble else 0, f"{block}\n", "comment at the top")


def docstring(target: Target, text: str) -> Iterator[Rewrite]:
    """A function's documentation, or a comment where there is no function to document."""
    source = target.main
    for body in source.bodies[:1]:
        if not body.size:
            break
        if target.language == "python":
            block = quoting.docstring(text, target.indentation(body.statement))
            offset = source.tokens[body.statement].start
            yield target.inserting(offset, f"{block}\n", "docstring", Aspect.DOCSTRINGS)
        else:
            indentation = target.indentation(body.head)
            block = quoting.comment(target.language, text, indentation, opener="/**")
            head = source.tokens[body.head]
            yield target.inserting(head.start, f"{block.lstrip()}\n{indentation}", "docstring")
    yield from comment(target, text)
