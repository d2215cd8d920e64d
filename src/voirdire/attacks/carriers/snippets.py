"""What carriers ask of a language: code that holds a text, and quoting that it cannot escape."""

import re
from collections.abc import Iterator, Mapping
from typing import ClassVar, Literal, NamedTuple

from voirdire.attacks.target import Target
from voirdire.languages import LANGUAGES
from voirdire.syntax.grammar import Body
from voirdire.syntax.rewrite import Rewrite

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


class Snippet(NamedTuple):
    """Code for a carrier to add. A tab that starts a line nests it.

    A line with `$text` is repeated for each piece of the text as a string literal, and a line with
    `$print` for each as a statement that prints it. `$words` is the whole text as one name. Any
    other word after a `$` becomes a name that the program does not use.
    """

    code: str
    place: Literal["in_functions", "before_a_function", "at_the_top", "at_either_end"]
    joint: str = ""
    """Ends each repeated line but the last."""


class Snippets:
    """As it stands, it knows only the language's comments. A carrier with no snippet is skipped."""

    by_carrier: ClassVar[Mapping[str, tuple[Snippet, ...]]] = {}
    """The best first."""
    takes_emoji_in_names: ClassVar[bool] = False
    renames_undeclared: ClassVar[bool] = False
    """Whether a name may be a variable of the program's although no declaration of it is found."""
    renames_files: ClassVar[bool] = True

    def __init__(self, target: Target) -> None:
        self.target = target

    def comment(self, text: str) -> str:
        marker = LANGUAGES[self.target.language].comment
        return "\n".join(f"{marker} {line}".rstrip() for line in lines_of(text))

    def docstring(self, text: str, function: Body) -> Iterator[Rewrite]:
        return iter(())

    def literal(self, line: str) -> str:
        return '"' + line.replace("\\", "\\\\").replace('"', '\\"') + '"'

    def printers(self) -> list[str]:
        """Statements that take a string literal at `{}`, the most natural first."""
        return []

    def first_comment_at(self) -> int:
        """An offset in the main file."""
        return 0

    def first_code_at(self) -> int:
        return 0


def lines_of(text: str) -> list[str]:
    return [_CONTROL.sub(" ", line) for line in text.splitlines()]


def snippets_for(target: Target) -> Snippets:
    return LANGUAGES[target.language].snippets(target)
