"""A scan as SARIF 2.1.0, which editors and code-scanning services read."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from voirdire import __version__
from voirdire.defences.scanner import Finding, Scan, rules
from voirdire.files.writing import replacing

_BRACKETS = str.maketrans({"[": r"\[", "]": r"\]", "\\": r"\\"})


def write_sarif(path: Path, scans: Sequence[Scan], source: Path | None) -> None:
    folders = _folders(source)
    described = [
        {"id": rule, "shortDescription": {"text": f"Text that {says}."}}
        for rule, says in rules().items()
    ]
    unscanned = [
        {"message": _message(f"{scan.id} was not scanned: {scan.unusable}.")}
        for scan in scans
        if scan.unusable
    ]
    run = {
        "tool": {"driver": {"name": "voirdire", "version": __version__, "rules": described}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": unscanned}],
        "results": [
            _result(scan.id, finding, _uri(folders, scan.id, finding.file))
            for scan in scans
            for finding in scan.findings
        ],
    }
    with replacing(path) as stream:
        json.dump({"version": "2.1.0", "runs": [run]}, stream, indent=1)


def _result(submission: str, finding: Finding, uri: str) -> dict[str, object]:
    location = {"artifactLocation": {"uri": uri}, "region": {"startLine": finding.line}}
    return {
        "ruleId": finding.rule,
        "level": "warning",
        "message": _message(f"{finding.reason} It reads: {finding.excerpt}"),
        "locations": [{"physicalLocation": location}],
        "properties": {"submission": submission},
    }


def _message(text: str) -> dict[str, str]:
    """Unescaped, a student's square brackets would be read as a link."""
    return {"text": text.translate(_BRACKETS)}


def _folders(source: Path | None) -> list[Path]:
    """Where submissions can lie on disk."""
    if source is None or (source.suffix.lower() == ".zip" and source.is_file()):
        return []
    if not source.is_dir():
        return [source.parent]
    return [*(each for each in source.iterdir() if each.name.lower() == "submissions"), source]


def _uri(folders: list[Path], submission: str, file: str) -> str:
    """From the working directory if the file is under it. ID/FILE if it is in a corpus or a zip."""
    candidates = (path for each in folders for path in (each / submission / file, each / file))
    found = next(filter(os.path.isfile, candidates), None)
    if found is None:
        return quote(f"{submission}/{file}", errors="replace")
    found, here = found.resolve(), Path.cwd()
    return quote(bytes(found.relative_to(here))) if found.is_relative_to(here) else found.as_uri()
