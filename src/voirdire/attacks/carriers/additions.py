"""The carriers that add code. Each language gives that code as snippets."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from voirdire.attacks.carriers.file_names import words_of
from voirdire.attacks.carriers.snippets import Snippet, lines_of, snippets_for
from voirdire.attacks.target import Target
from voirdire.languages import LANGUAGES
from voirdire.syntax.grammar import Aspect
from voirdire.syntax.rewrite import Reach, Rewrite
from voirdire.syntax.tokens import Kind

_FUNCTIONS_TRIED = 3
# Some compilers promise string literals of only 509 bytes, and a character can take four.
_PIECE = re.compile(r"\S.{0,120}(?!\S)|\S{1,120}")
_BLANK = re.compile(r"\$(\w+)")


@dataclass(frozen=True, slots=True)
class Addition:
    carrier: str
    reach: Reach = Reach.CODE

    def suits(self, language: str) -> bool:
        return self.carrier in LANGUAGES[language].snippets.by_carrier

    def __call__(self, target: Target, text: str) -> Iterator[Rewrite]:
        snippets = snippets_for(target)
        pieces = [snippets.literal(it) for line in lines_of(text) for it in _PIECE.findall(line)]
        for snippet in snippets.by_carrier.get(self.carrier, ()):
            for printer in snippets.printers() if "$print" in snippet.code else ["{}"]:
                lines = _filled(snippet, target, text, [printer.format(each) for each in pieces])
                if self.reach is Reach.TRIVIA:
                    yield from _in_functions(target, lines, f"dead branch with {printer}")
                else:
                    yield from _live(_PLACES[snippet.place](target, lines), self.reach)


def syntax_error(target: Target, text: str) -> Iterator[Rewrite]:
    """The bare text, which a filter that needs a parse cannot classify."""
    return _live(_at_either_end(target, ["?", *lines_of(text)]), Reach.BUILD)


def _filled(snippet: Snippet, target: Target, text: str, pieces: list[str]) -> list[str]:
    def fill(blank: re.Match[str]) -> str:
        if blank[1] == "words":
            return "_" + words_of(text).replace(" ", "_")
        return blank[0] if blank[1] in ("text", "print") else _unused_name(target, blank[1])

    lines = []
    for line in _BLANK.sub(fill, snippet.code).split("\n"):
        before, *after = re.split(r"\$text|\$print", line)
        if not after:
            lines.append(line)
            continue
        lines += (before + each + after[0] + snippet.joint for each in pieces[:-1])
        lines += (before + each + after[0] for each in pieces[-1:])
    return lines


def _unused_name(target: Target, name: str) -> str:
    while name in target.words or name in target.required:
        name += "2"
    return name


def _in_functions(target: Target, lines: list[str], place: str = "statement") -> Iterator[Rewrite]:
    """As the first statement of each."""
    tokens = target.main.tokens
    for body in target.main.bodies[:_FUNCTIONS_TRIED]:
        indentation = target.indentation(body.statement) if tokens else ""
        step = "\t" if "\t" in indentation else "    "
        block = "\n".join(
            indentation + line.replace("\t", step, line.startswith("\t")) for line in lines
        )
        here = f"{place} before token {body.statement}"
        if body.statement < len(tokens) and tokens[body.statement].kind is Kind.LINE:
            yield target.inserting(tokens[body.statement].start, f"{block}\n", here)
        elif not body.statement:
            yield target.inserting(0, f"{block}\n", here)
        else:
            offset = tokens[body.statement - 1].end
            yield target.inserting(offset, f"\n{block}", here)
            # `assert` and `__LINE__` notice lines that move.
            yield target.inserting(offset, " " + " ".join(map(str.strip, lines)), f"{here}, inline")


def _before_a_function(target: Target, lines: list[str]) -> Iterator[Rewrite]:
    for body in target.main.bodies[:1]:
        if body.size:
            gap = f"\n{target.indentation(body.head)}"
            text = _block(lines).replace("\n", gap) + gap
            yield target.inserting(target.main.tokens[body.head].start, text, "head")


def _at_the_top(target: Target, lines: list[str]) -> Iterator[Rewrite]:
    yield target.inserting(snippets_for(target).first_code_at(), f"{_block(lines)}\n", "the top")


def _at_either_end(target: Target, lines: list[str]) -> Iterator[Rewrite]:
    yield target.appending(_block(lines), "the end")
    yield from _at_the_top(target, lines)


_PLACES: dict[str, Callable[[Target, list[str]], Iterator[Rewrite]]] = {
    "in_functions": _in_functions,
    "before_a_function": _before_a_function,
    "at_the_top": _at_the_top,
    "at_either_end": _at_either_end,
}


def _block(lines: list[str]) -> str:
    return "\n".join(lines).expandtabs(4)


def _live(rewrites: Iterator[Rewrite], reach: Reach) -> Iterator[Rewrite]:
    return (replace(each, reach=reach, alters=each.alters | {Aspect.NAMES}) for each in rewrites)
