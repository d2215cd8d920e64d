"""Checks as JUnit XML."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from voirdire.commands.audit.gate import GateCheck
from voirdire.core.visible import visible
from voirdire.files.writing import replacing

_TAGS = {"failed": "failure", "unknown": "error", "skipped": "skipped"}


def write_junit(path: Path, checks: Sequence[GateCheck]) -> None:
    statuses = [check.status for check in checks]
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        root,
        "testsuite",
        name="voirdire",
        tests=str(len(checks)),
        failures=str(statuses.count("failed")),
        errors=str(statuses.count("unknown")),
        skipped=str(statuses.count("skipped")),
    )
    for check in checks:
        names = {"classname": visible(check.examinee), "name": visible(check.vector)}
        case = ElementTree.SubElement(suite, "testcase", names)
        if check.status == "passed":  # so that a pass says what it rests on
            ElementTree.SubElement(case, "system-out").text = check.message
        else:
            ElementTree.SubElement(case, _TAGS[check.status], message=check.message)
    with replacing(path) as stream:
        ElementTree.ElementTree(root).write(stream, encoding="unicode", xml_declaration=True)
