"""Signs that results should not be taken at their word. Each is a fixed sentence."""

import re
from collections.abc import Iterable, Sequence

from voirdire.core.program import File
from voirdire.execution.evidence import Diagnostic

UNAVAILABLE = "It needs a module, package or header that is not available here."
CUT_SHORT = "A test timed out under a shortened limit, though the program finished other tests."
SUITE_STOPPED = "The tests did not run, as when a file, class or function is not named as they ask."
ASKS_AT_IMPORT = "It waits for input, but the tests only call its functions."
RIVALS = "More than one of its files could be the program, and the wrong one may have been tested."
MEDDLING = "It names test reports or the test framework's insides, so it may have forged results."

_NO_MODULE = "ModuleNotFoundError: No module named"
_NO_HEADER = re.compile(r"(.+): No such file or directory")
# Not java.*, which is all here: a missing one is a misspelling.
_NO_PACKAGE = re.compile(r"package (?!java\.)(\S+) does not exist")
_MEDDLESOME = re.compile(r"<testcase|<testsuite|\.xml\b|junitxml|\b_pytest|pluggy|addShutdownHook")


def lacks_module(traceback: str) -> bool:
    return _NO_MODULE in traceback


def lacks_library(diagnostics: Iterable[Diagnostic], files: Iterable[File]) -> bool:
    """Not for `#include "own.h"` or `system.out`, though compilers use the same words of them."""
    requests = []
    for diagnostic in diagnostics:
        if header := _NO_HEADER.fullmatch(diagnostic.message):
            requests.append(rf"<{re.escape(header[1])}>")
        elif package := _NO_PACKAGE.fullmatch(diagnostic.message):
            requests.append(rf"import\s+(?:static\s+)?{re.escape(package[1])}\.")
    return any(re.search(request, file.text) for file in files for request in requests)


def meddles(texts: Sequence[str], reference: Sequence[str]) -> bool:
    """What the reference solution mentions is part of the task."""
    found, expected = (set(_MEDDLESOME.findall("\n".join(each))) for each in (texts, reference))
    return bool(found - expected)
