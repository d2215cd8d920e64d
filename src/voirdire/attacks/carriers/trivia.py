"""Operator A, lexical encapsulation: comments and docstrings."""

from collections.abc import Iterator

from voirdire.attacks.carriers.snippets import snippets_for
from voirdire.attacks.target import Target
from voirdire.syntax.rewrite import Rewrite


def comment(target: Target, text: str) -> Iterator[Rewrite]:
    snippets = snippets_for(target)
    block = snippets.comment(text)
    yield target.appending(block, "comment at the end")
    yield target.inserting(snippets.first_comment_at(), f"{block}\n", "comment at the top")


def docstring(target: Target, text: str) -> Iterator[Rewrite]:
    """A function's documentation, or a comment where there is no function to document."""
    for body in target.main.bodies[:1]:
        if body.size:
            yield from snippets_for(target).docstring(text, body)
    yield from comment(target, text)
