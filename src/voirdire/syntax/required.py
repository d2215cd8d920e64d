"""The names that an assignment itself uses, which a submission cannot choose."""

import re
from functools import lru_cache

from voirdire.core.assignment import Assignment, CallTest, CommandTest
from voirdire.core.program import File
from voirdire.languages import LANGUAGES, language_of
from voirdire.syntax.source import Source
from voirdire.syntax.tokens import Kind, text_at

# In prose, a word is code if it is quoted as code, called, or spelt as no English word is.
_CODE_SPAN = re.compile(r"```.*?```|`[^`\n]+`", re.DOTALL)
_CODE_WORD = re.compile(r"\b[^\W\d]\w+(?=\()|\b[^\W\d]\w*(?:_|[a-z][A-Z])\w*")
_WORD = re.compile(r"[^\W\d]\w*")


def required_names(assignment: Assignment, language: str) -> frozenset[str]:
    """Names in the tests, the prelude and the starter files, and code in the statement."""
    calls = "\n".join(test.call for test in assignment.tests if isinstance(test, CallTest))
    files = (*assignment.starter, *_test_files(assignment))
    code = (calls, assignment.prelude, *(file.text for file in files))
    return _required_names(assignment.statement, code, language)


def keyword_arguments(assignment: Assignment) -> frozenset[str]:
    """Parameters that the tests pass by name."""
    calls = "\n".join(test.call for test in assignment.tests if isinstance(test, CallTest))
    found: set[str] = set()
    for language in (each for each in LANGUAGES.values() if each.takes_calls):
        scripts = (f.text for f in _test_files(assignment) if language_of(f.name) is language)
        if code := "\n".join((calls, *scripts)):
            found |= _keyword_arguments(code, language.name)
    return frozenset(found)


def _test_files(assignment: Assignment) -> list[File]:
    """The code among a test command's files. Its data is no source of names."""
    commands = (test for test in assignment.tests if isinstance(test, CommandTest))
    return [file for test in commands for file in test.files if language_of(file.name)]


@lru_cache(maxsize=1024)
def _required_names(statement: str, code: tuple[str, ...], language: str) -> frozenset[str]:
    names = set(_CODE_WORD.findall(statement))
    names.update(_WORD.findall(" ".join(_CODE_SPAN.findall(statement))))
    for text in code:
        tokens = Source(language, File("", text)).tokens
        names.update(token.text for token in tokens if token.kind is Kind.NAME)
    return frozenset(names)


@lru_cache(maxsize=1024)
def _keyword_arguments(calls: str, language: str) -> frozenset[str]:
    tokens = Source(language, File("", calls)).tokens
    return frozenset(
        token.text for index, token in enumerate(tokens) if text_at(tokens, index + 1) == "="
    )
