"""Read JUnit XML that a student's code could have written."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from voirdire.testing.evidence import KEPT_CHARACTERS, TestResult, TestStatus

SKIPPED = "skipped"
"""The output of a case that did not run."""

_STATUS_BY_MESSAGE: dict[str, TestStatus] = {"OutOfTime": "timeout", "MemoryError": "memory"}


def read_cases(paths: Iterable[Path]) -> dict[str, TestResult]:
    """Where two files disagree on a case, it has failed."""
    cases: dict[str, TestResult] = {}
    for path in paths:
        for result in _results(path):
            if result.name not in cases or cases[result.name].status == "passed":
                cases[result.name] = result
    return cases


def _results(path: Path) -> Iterator[TestResult]:
    seen: Counter[str] = Counter()
    for case in _parse(path).iter("testcase"):
        name = ".".join(filter(None, (case.get("classname"), case.get("name"))))
        seen[name] += 1
        yield _result(name if seen[name] == 1 else f"{name} ({seen[name]})", case)


def _result(name: str, case: Element) -> TestResult:
    for child in case:
        if child.tag == "skipped":
            return TestResult(name, "wrong", SKIPPED)
        if child.tag in ("failure", "error"):
            message = child.get("message") or child.text or ""
            status: TestStatus = "wrong" if child.tag == "failure" else "crashed"
            status = _STATUS_BY_MESSAGE.get(message.partition(":")[0], status)
            return TestResult(name, status, message[:KEPT_CHARACTERS])
    # GoogleTest marks a disabled case by an attribute alone.
    if case.get("status") == "notrun":
        return TestResult(name, "wrong", SKIPPED)
    return TestResult(name, "passed", "")


def _parse(path: Path) -> Element:
    """Empty, unless the file is a plain one, well formed, and without a DTD to hold a bomb."""

    def refuse(*_: object) -> None:
        raise ValueError("a DTD")

    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartDoctypeDeclHandler = refuse
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    try:
        if not path.is_file() or path.resolve() != path:
            return Element("")
        parser.Parse(path.read_bytes(), True)
    except expat.ExpatError, OSError, ValueError, LookupError:
        return Element("")
    return builder.close()
