"""One module per language."""

from voirdire.core.program import Language
from voirdire.syntax.grammar import Grammar
from voirdire.syntax.languages import c, java, python

GRAMMARS: dict[Language, Grammar] = {
    "python": python.PYTHON,
    "c": c.C,
    "cpp": c.CPP,
    "java": java.JAVA,
}
