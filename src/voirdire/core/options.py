"""Annotations that put a function's parameters on the command line, so that each is stated once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Option:
    help: str
    metavar: str | None = None
    flag: str = ""
    """If it is not the parameter's name."""
    typed_as: Any = None
    """If the parameter's own type does not say."""
    convert: Callable[[Any], object] | None = None
    """From what is typed to what the function takes."""


class Argument(Option):
    """Given by its place."""


@dataclass(frozen=True, slots=True)
class OptionsOf:
    """The annotated fields of a dataclass, each as an option."""

    shape: Callable[..., object]
    build: Callable[..., object] | None = None
    """Makes the parameter from those that were given, if the dataclass itself is not wanted."""
