"""What a language must report about a program."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tree_sitter import Node

from voirdire.syntax.lines import Line, by_indentation
from voirdire.syntax.tokens import Lexed, Token, placeholders

if TYPE_CHECKING:
    from voirdire.syntax.source import Source


class Role(Enum):
    """What a name is declared as. Where one spelling has several roles, the first one names it."""

    MACRO = auto()
    TYPE = auto()
    FUNCTION = auto()
    METHOD = auto()
    FIELD = auto()
    VARIABLE = auto()
    LABEL = auto()
    KEYWORD_ARGUMENT = auto()
    """Not a declaration: a parameter named at a call."""
    IMPORT = auto()
    """Not a declaration: a name that belongs to another module."""

    __hash__ = object.__hash__


class Step(NamedTuple):
    """A node on the way from the root to a name, and the field of its parent that holds it."""

    node: Node
    type: str
    field: str | None


Steps = Sequence[Step]


class Binding(NamedTuple):
    """A declaration as a language finds it, in offsets of the parsed skeleton."""

    role: Role
    start: int = 0
    end: int | None = None
    """Where the name can be used bare. With no end, it is visible to the whole program."""
    fixed: bool = False
    """Something that the program does not hold may refer to it by this spelling."""
    may_override: bool = False


class Declaration(NamedTuple):
    """A `Binding` in token indices."""

    token: int
    role: Role
    start: int
    end: int | None
    fixed: bool = False
    may_override: bool = False


class Body(NamedTuple):
    """A place that takes a new statement, in token indices."""

    head: int
    """The first token of the function."""
    statement: int
    """The new statement goes before this token."""
    size: int


class Aspect(Enum):
    """Something that the compiler's output hides but that a running program can look at."""

    NAMES = auto()
    DOCSTRINGS = auto()
    LINES = auto()
    TEXT = auto()


@dataclass(frozen=True, slots=True, kw_only=True)
class Grammar:
    lex: Callable[[str], Lexed]
    keywords: frozenset[str]
    library: Path | None = None
    """The names that the standard library supplies. See `syntax.library`."""
    tree_sitter: Callable[[], object] | None = None
    """Without it, no name is known to be declared, and no function is found."""
    skeleton: Callable[[Sequence[Token]], list[str]] = placeholders
    """What is parsed in place of the tokens."""
    bind: Callable[[Steps], Binding | None] = lambda path: None
    bodies: Callable[[Source], Iterator[Body]] = lambda source: iter(())
    accessors: frozenset[str] = frozenset()
    """Operators after which a name is a member."""
    own_receivers: frozenset[str] = frozenset()
    """What a method calls its own object."""
    protocol_names: frozenset[str] = frozenset()
    """Functions that the language or its library calls by name."""
    reflection: Mapping[Aspect, frozenset[str]] = field(default_factory=dict)
    """The words through which a program can observe each aspect of its own text."""
    macros: Callable[[Sequence[Token]], Iterator[Declaration]] = lambda tokens: iter(())
    other_reflection: Callable[[Sequence[Token]], bool] = lambda tokens: False
    """Can it observe its names in a way that takes no particular word?"""
    methods_apart: bool = False
    """A call never finds a variable."""
    method_reference: str | None = None
    """The operator that names a method without calling it."""
    members_are_values: bool = False
    """A field can be called, and a method can be passed on as it is."""
    members_stand_bare: bool = False
    """A method can use its class's members with no receiver."""
    fenced_raw_strings: bool = False
    """As in `R"x(...)x"`."""
    quotes_alike: bool = False
    """Single quotes make a string as double ones do."""
    lay_out: Callable[[list[Token]], Iterator[Line]] = by_indentation
    """For the view. So are the rest, which decide its spaces."""
    value_keywords: frozenset[str] = frozenset()
    type_lists: bool = False
    """A `<` can open a list of types."""
    tight_colons: bool = False
    """No space comes before a colon, or inside braces."""


def nearest(path: Steps, types: frozenset[str], above: int = -1) -> Step | None:
    """The innermost node of one of `types` that encloses `path[above]`."""
    for index in range(len(path) + above - 1, -1, -1):
        if path[index].type in types:
            return path[index]
    return None


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())
