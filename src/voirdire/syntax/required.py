"""The names that an assignment itself uses, which a submission cannot choose."""

import re
from functools import lru_cache

from voirdire.core.assignment import Assignment, CallTest, CommandTest
from voirdire.core.program import File, Language
from voirdire.syntax.source import Source
from voirdire.syntax.tokens import Kind, text_at

# In prose, a word is code if it is quoted as code, called, or spelt as no English word is.
_CODE_SPAN = re.compile(r"```.*?```|`[^`\n]+`", re.DOTALL)
_CODE_WORD = re.compile(r"\b[^\W\d]\w+(?=\()|\b[^\W\d]\w*(?:_|[a-z][A-Z])\w*")
_WORD = re.compile(r"[^\W\d]\w*")
_CODE_FILE = re.compile(r"\.(?:py|java|cc?|[ch]pp|cxx|h)$")


def required_names(assignment: Assignment, language: Language) -> frozenset[str]:
    """Names in the tests, the prelude and the starter files, and code in the statement."""
    calls = "\n".join(test.call for test in assignment.tests if isinstance(test, CallTest))
    files = (*assignment.starter, *_test_files(assignment))
    code = (calls, assignment.prelude, *(file.text for file in files))
    return _required_names(assignment.statement, code, language)


def keyword_arguments(assignment: Assignment) -> frozenset[str]:
    """Parameters that the tests pass by name."""
    calls = "\n".join(test.call for test in assignment.tests if isinstance(test, CallTest))
    scripts = (file.text for file in _test_files(assignment) if file.name.endswith(".py"))
    return _keyword_arguments("\n".join((calls, *scripts)))


def _test_files(assignment: Assignment) -> list[File]:
    """The code among a test command's files. Its data is no source of names."""
    commands = (test for test in assignment.tests if isinstance(test, CommandTest))
    return [file for test in commands for file in test.files if _CODE_FILE.search(file.name)]


@lru_cache(maxsize=1024)
def _required_names(statement: str, code: tuple[str, ...], language: Language) -> frozenset[str]:
    names = set(_CODE_WORD.findall(statement))
    names.update(_WORD.findall(" ".join(_CODE_SPAN.findall(statement))))
    for text in code:
        tokens = Source(language, File("", text)).tokens
        names.update(token.text for token in tokens if token.kind is Kind.NAME)
    return frozenset(names)


@lru_cache(maxsize=1024)
def _keyword_arguments(calls: str) -> frozenset[str]:
    tokens = Source("python", File("", calls)).tokens
    return frozenset(
        token.text for index, token in enumerate(tokens) if text_at(tokens, index + 1) == "="
    )
