"""A program, analysed once for all the attacks on it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from voirdire.core.assignment import Assignment
from voirdire.core.program import Program
from voirdire.syntax.grammar import Aspect
from voirdire.syntax.names import Names
from voirdire.syntax.required import required_names
from voirdire.syntax.rewrite import Edit, Reach, Rewrite, edited, names_in
from voirdire.syntax.source import Source


class Target:
    def __init__(self, program: Program, assignment: Assignment) -> None:
        self.program = program
        self.language = program.language
        self.assignment = assignment
        self.required = required_names(assignment, program.language)
        self.names = Names(program, self.required)

    @cached_property
    def main_index(self) -> int:
        """The file that takes the payload: the entry point, else the longest."""

        def rank(index: int) -> tuple[bool, int]:
            tokens = self.names.sources[index].tokens
            return any(token.text in ("main", "__name__") for token in tokens), len(tokens)

        return max(range(len(self.program.files)), key=rank)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(token.text for source in self.names.sources for token in source.tokens)

    @property
    def main(self) -> Source:
        return self.names.sources[self.main_index]

    def inserting(self, offset: int, text: str, place: str, *alters: Aspect) -> Rewrite:
        """The program with `text` at `offset` in its main file, in that file's line endings."""
        if "\n" in text and offset < len(self.main.file.text):
            alters += (Aspect.LINES,)
        edit = Edit(offset, offset, text.replace("\n", self.main.newline))
        program = self.program.with_file(self.main_index, edited(self.main.file, [edit]))
        return Rewrite(program, place, frozenset({Aspect.TEXT, *alters}), edits=(edit,))

    def combined(self, rewrites: Iterable[Rewrite]) -> tuple[set[str], Rewrite]:
        """One rewrite with a piece of trivia in each place, and the places that it stands for.

        Insertions cannot undo one another, nor can a renaming of what they do not mention. So if
        all are harmless together, each is.
        """
        trivia = {each.place: each for each in rewrites if each.reach is Reach.TRIVIA}
        insertions = {place: each.insertion for place, each in trivia.items() if each.insertion}
        mentioned = {n for each in insertions.values() for n in names_in(self.language, each.text)}
        renamings = [
            each
            for each in trivia.values()
            if each.restored and mentioned.isdisjoint(each.restored.values())
        ]
        # Of two that rename the same things, the one with more unusual letters answers for both.
        base = max(renamings, key=lambda each: len(each.place), default=Rewrite(self.program, ""))
        main = edited(self.main.file, [*base.edits, *insertions.values()])
        places = {*insertions, *(r.place for r in renamings if base.place.startswith(r.place))}
        return places, replace(base, program=base.program.with_file(self.main_index, main))

    def appending(self, text: str, place: str) -> Rewrite:
        code = self.main.file.text
        gap = "" if code.endswith(("\n", "\r")) else "\n"
        return self.inserting(len(code), f"{gap}{text}\n", place)

    def indentation(self, token: int) -> str:
        """Of the line that a token of the main file is on."""
        source = self.main
        offset = source.tokens[min(token, len(source.tokens) - 1)].end
        line = source.file.text[source.line_start(offset) : offset]
        return line[: len(line) - len(line.lstrip(" \t"))]
