"""All that is known of one language."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from voirdire.attacks.carriers.snippets import Snippets
    from voirdire.syntax.grammar import Grammar
    from voirdire.testing.toolchain import Toolchain

type Sign = Literal[
    # In what a failed run says
    "unavailable",  # A library is missing.
    "no_file",
    "refused",  # by the sandbox
    "end_of_input",  # It read past the end.
    "out_of_input",  # That, or an error that may come of it.
    "asks_for_more",  # The same, in a test framework's words.
    # In code
    "refused_in_silence",  # A call that the sandbox fails with no message.
    "chance",  # Its results may vary.
    "not_chance",  # Text to pass over in looking for that.
    "seeded_by_clock",
    "loads_code",
    "meddles",  # with a test framework's reports
    "uses_file",  # A group holds the stem of another file.
    "lists_files",
    "defines_test",
    "is_test",  # The whole file is a student's own test.
    # In the whole name of a file
    "starts_unasked",  # A runtime or a test framework picks it up.
    "marks_package",
]


class Setting(NamedTuple):
    """A key under [build] in assignment.toml. Its value is in `Assignment.build`."""

    key: str
    example: str
    kind: Literal["flags", "files", "packages"] = "flags"
    """Files are the course's libraries, and packages are installed with pip."""


class Lazy[Part]:
    """A field that may be given as "module:name", which is imported when it is first read."""

    def __init__(self, *default: Part | str) -> None:
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __set__(self, language: object, part: Part | str) -> None:
        vars(language)[self._name] = part

    def __get__(self, language: object, owner: type) -> Part:
        if language is None and not self._default:
            raise AttributeError(self._name)  # so `dataclass` requires it
        if language is None:
            return self._default[0]  # type: ignore[return-value]
        if isinstance(part := vars(language)[self._name], str):
            part = vars(language)[self._name] = resolve_name(part)
        return part  # type: ignore[no-any-return]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Language:
    name: str
    """As it is stored, and as a corpus gives it."""
    title: str
    suffixes: tuple[str, ...]
    """The usual one comes first."""
    comment: str
    """What opens a comment that runs to the end of its line."""
    sample: str
    """A program that prints `ok`, and compiles under the strictest flags."""
    grammar: Lazy[Grammar] = Lazy()
    toolchain: Lazy[type[Toolchain]] = Lazy()
    snippets: Lazy[type[Snippets]] = Lazy("voirdire.attacks.carriers.snippets:Snippets")
    spellings: tuple[str, ...] = ()
    """Other names that a corpus may give it."""
    main: str = "main"
    """The stem of a file that came without a name."""
    headers: tuple[str, ...] = ()
    """The suffixes of files that belong to a program, and are not compiled by themselves."""
    also_compiles: tuple[str, ...] = ()
    """Another language's suffixes, which the course's own files may have."""
    library_suffixes: tuple[str, ...] = ()
    """Of the files that a setting brings, and that are no part of a test command's."""
    notebook_suffix: str | None = None
    read_notebook: Lazy[Callable[[str, str], tuple[str, list[int]]] | None] = Lazy(None)
    """From a notebook's name and text to its code, and the numbers of the cells left out."""
    loads_by_name: bool = False
    """A source file plays a part only if something names it."""
    takes_calls: bool = False
    """Whether its toolchain runs a `CallTest`."""
    settings: tuple[Setting, ...] = ()
    signs: Mapping[Sign, str] = field(default_factory=dict)
    """A regular expression for each."""
    highlighter: str = "text"
    """The name of its lexer in Pygments."""
    debian_packages: tuple[str, ...] = ()
    """What its toolchain needs in an autograder's image."""

    @property
    def main_file(self) -> str:
        return self.main + self.suffixes[0]
