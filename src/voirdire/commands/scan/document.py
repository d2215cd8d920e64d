"""A scan, as a document."""

from collections.abc import Iterator, Sequence

from voirdire.defences.scanner import Scan
from voirdire.defences.scanner.scanning import Finding
from voirdire.render.document import Block, Bullets, Document, Headline, Section, Text

_CAUTION = "A flag is a reason to read the text. It says nothing of why the text is there."


def document(scans: Sequence[Scan]) -> Document:
    return Document("Scan", list(_blocks(scans)))


def _blocks(scans: Sequence[Scan]) -> Iterator[Block]:
    flagged = [scan for scan in scans if scan.flagged]
    for scan in flagged:
        yield Section(scan.id, [line for each in scan.findings for line in _lines(each)])
    if unusable := [f"{scan.id}: {scan.unusable}" for scan in scans if scan.unusable]:
        yield Section("Not scanned:", [Bullets(unusable, "doubtful")])
    yield Headline(f"Flagged {len(flagged):,} of {len(scans) - len(unusable):,} scanned.", "plain")
    if flagged:
        yield Text(_CAUTION)


def _lines(finding: Finding) -> Iterator[Text]:
    yield Text(f"{finding.file}:{finding.line}  {finding.reason}", indent=2)
    yield Text(finding.excerpt, "faint", indent=4)
