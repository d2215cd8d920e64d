"""Signs that results should not be taken at their word. Each is a fixed sentence."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath

from voirdire.core.assignment import Assignment
from voirdire.core.program import DataFile
from voirdire.languages import signs
from voirdire.sandbox import Limit
from voirdire.testing.evidence import Diagnostic, Evidence
from voirdire.testing.toolchain import Toolchain

UNAVAILABLE = "It needs a module, package or header that is not available here."
CUT_SHORT = "A test timed out under a shortened limit, though the program finished other tests."
SUITE_STOPPED = "The tests did not run, as when a file, class or function is not named as they ask."
ASKS_AT_IMPORT = "It waits for input, but the tests only call its functions."
RIVALS = "More than one of its files could be the program, and the wrong one may have been tested."
MEDDLING = "It names test reports or the test framework's insides, so it may have forged results."
NO_FILE = "It opens a file that does not lie beside it here."
LOADS_OWN_FILE = "It may take code from a file of its own that is not read as source."
STOPS_AT_LOAD = "It stops or hangs as it is loaded. Its functions were tested without that part."
REFUSED = "It asks for something that the sandbox does not allow, and may work elsewhere."
STARVED = "The machine was too busy to run it. Grade again when it is quieter."
EXHAUSTED = "The machine ran out of memory or disk space while it was built or run. Grade again."
NEAR_THE_LIMIT = (
    "It gives the right answer just past the time limit, which a busy machine can cause."
)
VARIES = "Its results change from run to run."

AMONG_WORDS = "Its output holds the answer, among other words or after a prompt."
LAST_DIGITS = "Its numbers differ from the answer only in their last digits."
ONE_MORE_READ = "It gives the answer, and then waits or reads once more."
ASKS_FOR_MORE = "It asks for more input than a test gives it."
AT_KEYBOARD = "It gives the answer when the input is typed a line at a time, as at a keyboard."

MAY_BE_RIGHT = frozenset(
    {AMONG_WORDS, LAST_DIGITS, ONE_MORE_READ, ASKS_FOR_MORE, AT_KEYBOARD, STOPS_AT_LOAD}
)
PASSING = frozenset({STARVED, EXHAUSTED, NEAR_THE_LIMIT})
"""These may be gone in the next run, so evidence that has one is not stored."""

_REFUSALS = (
    "Operation not permitted|Permission denied|Function not implemented|Read-only file system"
    "|Resource temporarily unavailable|Too many open files|File too large|Cannot fork"
    "|Network is unreachable|Inappropriate ioctl|Error opening terminal|setupterm"
)
_DISK_FULL = re.compile("No space left on device|Disk quota exceeded")
_BY_LIMIT: dict[Limit | None, str] = {"starved": STARVED, "processes": REFUSED, "disk": REFUSED}
_COMPILER_EXHAUSTED = re.compile(
    "No space left|Killed signal|signal 9|Cannot allocate memory|cannot execute|vfork"
)
_LOADERS = r"\b(?:exec\w*|eval|system|popen|(?<!\.)compile)\b"
_REPORTS = r"<testcase|<testsuite|\.xml\b"


def of_failure(errors: str, exceeded: Limit | None = None) -> Iterator[str]:
    """From how a failed run ended, and what it said."""
    symptoms = {
        UNAVAILABLE: signs("unavailable"),
        NO_FILE: signs("no_file", "No such file or directory"),
        EXHAUSTED: _DISK_FULL,
        REFUSED: signs("refused", _REFUSALS),
    }
    yield from (doubt for doubt, symptom in symptoms.items() if symptom.search(errors))
    if exceeded in _BY_LIMIT:
        yield _BY_LIMIT[exceeded]


def of_failing_code(code: str, assignment: Assignment) -> Iterator[str]:
    if signs("refused_in_silence", '"/tmp/').search(code):
        yield REFUSED
    names = (re.escape(PurePosixPath(name).name) for name in assignment.withheld)
    if any(re.search(rf"""["'/\\]{name}["'/\\]""", code) for name in names):
        yield NO_FILE
    if any(
        _is_misspelt(file.name, code) for file in (*assignment.data, *assignment.enclosures.data)
    ):
        yield NO_FILE


def _is_misspelt(name: str, code: str) -> bool:
    """By a path that worked on the student's machine. A failed open need raise no error."""
    path = PurePosixPath(name)
    if path.name.lower() not in code.lower():
        return False
    quoted = re.findall(rf"""["']((?:[^"'\n]*[/\\])?{re.escape(path.name)})["']""", code, re.I)
    right = {name, f"./{name}", f"/{name}"} | ({path.name} if path.parent.name in code else set())
    return not right.issuperset(quoted)


def of_failed_build(
    diagnostics: Sequence[Diagnostic], code: str, toolchain: Toolchain
) -> Iterator[str]:
    if any(toolchain.lacks_library(each, code) for each in diagnostics):
        yield UNAVAILABLE
    if any(not each.line and _COMPILER_EXHAUSTED.search(each.message) for each in diagnostics):
        yield EXHAUSTED


def includes(data: Iterable[DataFile], evidence: Evidence) -> bool:
    """Whether the build failed for want of one of these files."""
    messages = "\n".join(each.message for each in evidence.diagnostics)
    return any(f"{PurePosixPath(file.name).name}: No such" in messages for file in data)


def can_load_code(code: str) -> bool:
    return bool(signs("loads_code", _LOADERS).search(code))


def meddles(texts: Sequence[str], reference: Sequence[str]) -> bool:
    """What the reference solution mentions is part of the task."""
    meddlesome = signs("meddles", _REPORTS)
    found, expected = (set(meddlesome.findall("\n".join(each))) for each in (texts, reference))
    return bool(found - expected)
