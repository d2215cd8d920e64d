"""A scan, in the terminal."""

from collections.abc import Sequence

from rich.padding import Padding

from voirdire.defences.scanner import Scan
from voirdire.render.terminal import bullets, console, plain


def print_scans(scans: Sequence[Scan]) -> None:
    out = console()
    flagged = [scan for scan in scans if scan.flagged]
    unusable = [f"{scan.id}: {scan.unusable}" for scan in scans if scan.unusable]
    for scan in flagged:
        out.print(plain(scan.id, "bold"))
        for finding in scan.findings:
            place = plain(f"{finding.file}:{finding.line}", "cyan")
            out.print(Padding.indent(place + plain(f"  {finding.reason}"), 2))
            out.print(Padding.indent(plain(finding.excerpt, "dim"), 4))
        out.print()
    if unusable:
        out.print("Not scanned:", bullets(unusable, "yellow"), "", sep="\n")
    out.print(f"Flagged {len(flagged):,} of {len(scans) - len(unusable):,} scanned.")
    if flagged:
        out.print("A flag is a reason to read the text. It says nothing of why the text is there.")
