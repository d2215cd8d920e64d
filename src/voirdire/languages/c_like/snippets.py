"""Block comments, and the snippets that need no more than braces."""

import re
from collections.abc import Iterator, Mapping
from textwrap import indent
from typing import ClassVar

from voirdire.attacks.carriers.snippets import Snippet, Snippets, lines_of
from voirdire.syntax.grammar import Body
from voirdire.syntax.rewrite import Rewrite

# Comment delimiters, trigraphs, and backslashes, which splice lines in C and open escapes in Java.
_ENDS_A_COMMENT = re.compile(r"\*(?=/)|/(?=\*)|\?(?=\?)|\\(?=u)")
_NEVER = "{ int $probe = 7; if ($probe * $probe % 4 == 2) {\n\t$print\n} }"


class BraceSnippets(Snippets):
    by_carrier: ClassVar[Mapping[str, tuple[Snippet, ...]]] = {
        "dead_branch": (Snippet("if (false) {\n\t$print\n}", "in_functions"),),
        "opaque_predicate": (Snippet(_NEVER, "in_functions"),),
    }
    # Old C declares by implication, and a broken program can hide its declarations.
    renames_undeclared = True

    def comment(self, text: str, opener: str = "/*") -> str:
        """Always a block comment: C90 has no other."""
        safe = (_ENDS_A_COMMENT.sub(r"\g<0> ", line).removesuffix("\\") for line in lines_of(text))
        return "\n".join([opener, *(f" * {line}".rstrip() for line in safe), " */"])

    def docstring(self, text: str, function: Body) -> Iterator[Rewrite]:
        indentation = self.target.indentation(function.head)
        block = indent(self.comment(text, "/**"), indentation).lstrip()
        head = self.target.main.tokens[function.head]
        yield self.target.inserting(head.start, f"{block}\n{indentation}", "docstring")
