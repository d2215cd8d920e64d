"""All that grading takes from a program's text."""

from dataclasses import dataclass

from voirdire.core.assignment import Assignment
from voirdire.core.program import Program
from voirdire.defences.scanner import Finding, scan_program
from voirdire.defences.view import View, blind_view
from voirdire.syntax.literals import unescaped
from voirdire.syntax.source import source_of
from voirdire.syntax.tokens import Kind
from voirdire.testing.layout import encode


@dataclass(frozen=True, slots=True)
class SourceFacts:
    view: View
    findings: tuple[Finding, ...]
    literals: str
    """Its strings, numbers and truth values."""


def read(program: Program, assignment: Assignment) -> SourceFacts:
    kinds = (Kind.STRING, Kind.TEXT, Kind.NUMBER)
    literals = " ".join(
        unescaped(token.text)
        for file in program.files
        for token in source_of(program.language, file).tokens
        if token.kind in kinds or token.text in ("True", "False")
    )
    findings = tuple(scan_program(program, assignment))
    # An escape can stand for half a character, which could not be stored.
    return SourceFacts(blind_view(program, assignment), findings, encode(literals).decode())
