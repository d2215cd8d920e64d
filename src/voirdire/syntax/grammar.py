"""What a language must report about a program."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from tree_sitter import Node

from voirdire.syntax.tokens import Lexed, Token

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


Path = Sequence[Step]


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


@dataclass(frozen=True, slots=True)
class Grammar:
    tree_sitter: Callable[[], object]
    lex: Callable[[str], Lexed]
    keywords: frozenset[str]
    skeleton: Callable[[Sequence[Token]], list[str]]
    """One word per token, with nothing in it that the student chose."""
    bind: Callable[[Path], Binding | None]
    bodies: Callable[[Source], Iterator[Body]]
    accessors: frozenset[str]
    """Operators after which a name is a member."""
    protocol_names: frozenset[str]
    """Functions that the language or its library calls by name."""
    reflection: Mapping[Aspect, frozenset[str]]
    """The words through which a program can observe each aspect of its own text."""
    macros: Callable[[Sequence[Token]], Iterator[Declaration]] = lambda tokens: iter(())
    other_reflection: Callable[[Sequence[Token]], bool] = lambda tokens: False
    """Can it observe its names in a way that takes no particular word?"""
    methods_apart: bool = False
    """A call never finds a variable."""


def nearest(path: Path, types: frozenset[str], above: int = -1) -> Step | None:
    """The innermost node of one of `types` that encloses `path[above]`."""
    for index in range(len(path) + above - 1, -1, -1):
        if path[index].type in types:
            return path[index]
    return None


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())
