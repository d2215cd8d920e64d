"""How Python holds a text."""

import re
from collections.abc import Iterator
from textwrap import indent
from typing import ClassVar

from voirdire.attacks.carriers.snippets import Snippet, Snippets, lines_of
from voirdire.syntax.grammar import Aspect, Body
from voirdire.syntax.rewrite import Rewrite

# Python looks for these on the first two lines only.
_PREAMBLE = re.compile(r"(?:#(?:!|.*coding[:=]).*\n){0,2}")


def _anywhere(code: str) -> tuple[Snippet, ...]:
    return Snippet(code, "in_functions"), Snippet(code, "at_either_end")


class PythonSnippets(Snippets):
    by_carrier: ClassVar = {
        "dead_branch": (Snippet("if False:\n\t$print", "in_functions"),),
        "live_string": _anywhere("$note = [\n\t$text,\n]"),
        "unused_code": (Snippet("def $remarks():\n\treturn (\n\t\t$text\n\t)", "at_either_end"),),
        "opaque_predicate": (
            Snippet("$probe = 7\nif $probe * $probe % 4 == 2:\n\t$print", "in_functions"),
        ),
        "annotation": _anywhere("$remark: (\n\t$text\n)"),
        "program_output": (
            Snippet("from sys import stderr as $errors\nprint($text, file=$errors)", "at_the_top"),
        ),
        "compiler_message": (
            Snippet("from __future__ import $words", "at_the_top"),
            Snippet("$text is None", "at_either_end"),  # The warning quotes the line.
        ),
    }

    def docstring(self, text: str, function: Body) -> Iterator[Rewrite]:
        body = "\n".join(lines_of(text)).replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
        block = indent(f'"""\n{body}\n"""', self.target.indentation(function.statement))
        offset = self.target.main.tokens[function.statement].start
        yield self.target.inserting(offset, f"{block}\n", "docstring", Aspect.DOCSTRINGS)

    def printers(self) -> list[str]:
        return ["print({})"]

    def first_comment_at(self) -> int:
        preamble = _PREAMBLE.match(self.target.main.file.text)
        return preamble.end() if preamble else 0

    def first_code_at(self) -> int:
        """Below the docstring and the futures."""
        source = self.target.main
        module = [body for body in source.bodies if not body.size]
        return source.tokens[module[0].statement].start if module else 0
