"""Compare what a program gave with what was expected. This happens outside the sandbox."""

import ast
import math
import re

from voirdire.core.assignment import CallTest, RunSettings
from voirdire.core.errors import InputError
from voirdire.testing.evidence import TestStatus

# What is left when formatting is taken away. A sign, a decimal point or an operator is content.
_CONTENT = re.compile(r"-?\d+(?:\.\d+)?|[^\s.,:;!?'\"()\[\]{}]")
_LETTER = re.compile(r"[^\W\d_]")
_PIECE = re.compile(r"[^\n:>?=]+[:>?=]*|[:>?=]+")
_PROMPT = re.compile(r"\s*(?:enter|input|type|please|welcome)\b|.*[:>?=]$")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_WHOLE_NUMBER = re.compile(r"[-+]?\d+")
_NOT_A_LITERAL = (ValueError, TypeError, SyntaxError, MemoryError, RecursionError)


def compare_output(output: str, expected: str, settings: RunSettings) -> TestStatus:
    output, expected = output.replace("\r\n", "\n"), expected.replace("\r\n", "\n")
    if settings.ignore_case:
        output, expected = output.casefold(), expected.casefold()
    if _same_text(output, expected, settings):
        return "passed"
    # In an answer without words or numbers, such as a drawing, punctuation is content too.
    if not any(character.isalnum() for character in expected):
        return "format" if "".join(output.split()) == "".join(expected.split()) else "wrong"
    return "format" if _says(output.casefold(), expected.casefold()) else "wrong"


def compare_value(literal: str, test: CallTest, settings: RunSettings) -> TestStatus:
    try:
        expected = ast.literal_eval(test.expected.strip())
    except _NOT_A_LITERAL as error:
        raise InputError(f"Test {test.name}: the expected value is not a literal.") from error
    try:
        value = ast.literal_eval(literal)
    except _NOT_A_LITERAL:
        return "wrong"
    return "passed" if _same_value(value, expected, settings) else "wrong"


def _says(output: str, expected: str) -> bool:
    """Whether it gives the answer, perhaps among prompts and labels that nobody asked for."""
    wanted, position = _content(expected), 0
    words_count = bool(_LETTER.search(expected))
    for piece in (found[0] for found in _PIECE.finditer(output)):
        content = _content(piece if words_count else _LETTER.sub(" ", piece))
        if content == wanted[position : position + len(content)]:
            position += len(content)
        elif not (_LETTER.search(piece) and _PROMPT.match(piece)):
            return False
    return position == len(wanted)


def _content(text: str) -> list[str]:
    """6.0 is 6."""
    return [
        each.rstrip("0").removesuffix(".") if "." in each else each
        for each in _CONTENT.findall(text)
    ]


def _same_text(output: str, expected: str, settings: RunSettings) -> bool:
    match settings.compare:
        case "exact":
            return output == expected
        case "lines":
            return _lines(output) == _lines(expected)
        case "tokens":
            return output.split() == expected.split()
        case "float":
            got, wanted = output.split(), expected.split()
            return len(got) == len(wanted) and all(
                _same_token(a, b, settings) for a, b in zip(got, wanted, strict=True)
            )


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().split("\n")]


def _same_token(got: str, wanted: str, settings: RunSettings) -> bool:
    # Two whole numbers are compared exactly, or a large count could be off by hundreds.
    both_whole = _WHOLE_NUMBER.fullmatch(got) and _WHOLE_NUMBER.fullmatch(wanted)
    if both_whole or not (_NUMBER.fullmatch(got) and _NUMBER.fullmatch(wanted)):
        return got == wanted
    return _close(float(got), float(wanted), settings)


def _same_value(value: object, expected: object, settings: RunSettings) -> bool:
    if value == expected or settings.compare != "float":
        return value == expected
    match value, expected:
        case (float(a), float(b) | int(b)):
            return _close(a, b, settings)
        case (list(got), list(wanted)) | (tuple(got), tuple(wanted)) if len(got) == len(wanted):
            return all(_same_value(a, b, settings) for a, b in zip(got, wanted, strict=True))
        case (dict(got), dict(wanted)) if got.keys() == wanted.keys():
            return all(_same_value(got[key], wanted[key], settings) for key in wanted)
    return False


def _close(a: float, b: float, settings: RunSettings) -> bool:
    return math.isclose(a, b, rel_tol=settings.tolerance, abs_tol=settings.tolerance)
