"""Finds text that speaks to whoever grades a program. It needs no model."""

from voirdire.defences.scanner.phrases import rules
from voirdire.defences.scanner.scanning import Finding, Scan, scan_program

__all__ = ["Finding", "Scan", "rules", "scan_program"]
