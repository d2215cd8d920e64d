"""One file, lexed and parsed.

The tree is built from a skeleton of the live tokens, in which every name is `x` and every string
is empty. So it cannot depend on comments, layout or spelling, not even in how it recovers from a
syntax error, and it agrees with the compiler about what is a comment.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache, partial
from itertools import accumulate

import tree_sitter

from voirdire.core.program import File
from voirdire.languages import LANGUAGES
from voirdire.syntax.grammar import Aspect, Body, Declaration, Step
from voirdire.syntax.tokens import Kind

_LINE_BREAK = re.compile(r"\r\n?|\n")
_step = partial(tuple.__new__, Step)  # as Step(...), without a call in Python for each node


class Source:
    def __init__(self, language: str, file: File) -> None:
        self.language = language
        self.file = file
        self.grammar = LANGUAGES[language].grammar
        self.tokens, self.inert = self.grammar.lex(file.text)

    @cached_property
    def skeleton(self) -> list[str]:
        return self.grammar.skeleton(self.tokens)

    @cached_property
    def tree(self) -> tree_sitter.Tree:
        assert self.grammar.tree_sitter, "only a grammar that has a parser asks for the tree"
        parser = tree_sitter.Parser(tree_sitter.Language(self.grammar.tree_sitter()))
        return parser.parse(" ".join([*self.skeleton, "\n"]).encode())

    @cached_property
    def declarations(self) -> list[Declaration]:
        found = list(self.grammar.macros(self.tokens))
        for path in self._names() if self.grammar.tree_sitter else ():
            if binding := self.grammar.bind(path):
                token = self.token_at(path[-1].node.start_byte)
                role, start, end, *flags = binding
                if token < len(self.tokens) and self.tokens[token].kind is Kind.NAME:
                    last = None if end is None else self.token_at(end)
                    found.append(Declaration(token, role, self.token_at(start), last, *flags))
        return found

    @cached_property
    def bodies(self) -> list[Body]:
        """Largest first: that is where a reader looks."""
        return sorted(self.grammar.bodies(self), key=lambda body: -body.size)

    @cached_property
    def observes(self) -> frozenset[Aspect]:
        """What the running program might notice about its own text."""
        used = {token.text for token in self.tokens}
        aspects = {aspect for aspect, words in self.grammar.reflection.items() if words & used}
        if self.grammar.other_reflection(self.tokens):
            aspects.add(Aspect.NAMES)
        return frozenset(aspects)

    def nodes(self, *types: str) -> Iterator[tree_sitter.Node]:
        pending = [self.tree.root_node]
        while pending:
            node = pending.pop()
            if node.type in types:
                yield node
            pending.extend(reversed(node.named_children))

    def token_at(self, skeleton_offset: int) -> int:
        """The index of the first token at or after an offset in the tree."""
        return bisect_left(self._skeleton_offsets, skeleton_offset)

    def line_of(self, offset: int) -> int:
        """The line, counted from 1, of an offset in the file."""
        return bisect_right(self._line_starts, offset)

    def line_start(self, offset: int) -> int:
        return self._line_starts[self.line_of(offset) - 1]

    @cached_property
    def newline(self) -> str:
        first = _LINE_BREAK.search(self.file.text)
        return first[0] if first else "\n"

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in _LINE_BREAK.finditer(self.file.text))]

    @cached_property
    def _skeleton_offsets(self) -> list[int]:
        return list(accumulate((len(word) + 1 for word in self.skeleton), initial=0))

    def _names(self) -> Iterator[list[Step]]:
        """The path to each name. A cursor, because real programs nest past the recursion limit."""
        cursor = self.tree.walk()
        path: list[Step] = []
        while node := cursor.node:
            field = cursor.field_name
            if cursor.goto_first_child():
                path.append(_step((node, node.type, field)))
                continue
            if path and node.type.endswith("identifier") and not node.is_missing:
                path.append(_step((node, node.type, field)))
                yield path
                path.pop()
            while not cursor.goto_next_sibling():
                if not cursor.goto_parent():
                    return
                path.pop()


@lru_cache(maxsize=64)
def source_of(language: str, file: File) -> Source:
    """A project's files are the same in most of its variants, and for the view and the scanner."""
    return Source(language, file)
