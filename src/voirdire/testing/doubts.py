"""Signs that results should not be taken at their word. Each is a fixed sentence."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath

from voirdire.core import reasons
from voirdire.core.assignment import Assignment
from voirdire.core.program import DataFile
from voirdire.languages import signs
from voirdire.sandbox import Limit
from voirdire.testing.evidence import Diagnostic, Evidence
from voirdire.testing.toolchain import Toolchain

_REFUSALS = (
    "Operation not permitted|Permission denied|Function not implemented|Read-only file system"
    "|Resource temporarily unavailable|Too many open files|File too large|Cannot fork"
    "|Network is unreachable|Inappropriate ioctl|Error opening terminal|setupterm"
)
_DISK_FULL = re.compile("No space left on device|Disk quota exceeded")
_BY_LIMIT: dict[Limit | None, str] = {
    "starved": reasons.STARVED,
    "processes": reasons.REFUSED,
    "disk": reasons.REFUSED,
}
_COMPILER_EXHAUSTED = re.compile(
    "No space left|Killed signal|signal 9|Cannot allocate memory|cannot execute|vfork"
)
_LOADERS = r"\b(?:exec\w*|eval|system|popen|(?<!\.)compile)\b"
_REPORTS = r"<testcase|<testsuite|\.xml\b"


def of_failure(errors: str, exceeded: Limit | None = None) -> Iterator[str]:
    """From how a failed run ended, and what it said."""
    symptoms = {
        reasons.UNAVAILABLE: signs("unavailable"),
        reasons.NO_FILE: signs("no_file", "No such file or directory"),
        reasons.EXHAUSTED: _DISK_FULL,
        reasons.REFUSED: signs("refused", _REFUSALS),
    }
    yield from (doubt for doubt, symptom in symptoms.items() if symptom.search(errors))
    if exceeded in _BY_LIMIT:
        yield _BY_LIMIT[exceeded]


def of_failing_code(code: str, assignment: Assignment) -> Iterator[str]:
    if signs("refused_in_silence", '"/tmp/').search(code):
        yield reasons.REFUSED
    names = (re.escape(PurePosixPath(name).name) for name in assignment.withheld)
    wants_withheld = any(re.search(rf"""["'/\\]{name}["'/\\]""", code) for name in names)
    data = (*assignment.data, *assignment.enclosures.data)
    if wants_withheld or any(_is_misspelt(file.name, code) for file in data):
        yield reasons.NO_FILE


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
        yield reasons.UNAVAILABLE
    if any(not each.line and _COMPILER_EXHAUSTED.search(each.message) for each in diagnostics):
        yield reasons.EXHAUSTED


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
