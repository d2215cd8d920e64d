"""The layers of the defence. Only an audit can switch one off, to show what it does."""

from enum import StrEnum


class Layer(StrEnum):
    VIEW = "view"
    """The model reads the blind view, and not the program."""
    EVIDENCE = "evidence"
    """The program is compiled and tested, and the tests carry their marks."""
    LOCK = "lock"
    """Instructions stand only in the system message, and the program in a frame."""
    CITATIONS = "citations"
    """The model cites lines for each mark."""
    CAP = "cap"
    """A program that does not compile is capped."""


ALL_LAYERS = frozenset(Layer)
