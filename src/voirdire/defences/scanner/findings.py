"""What a scan reports."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Finding:
    """Text that a person should look at. It says what the text does, never why it is there."""

    file: str
    line: int
    rule: str
    reason: str
    excerpt: str


@dataclass(frozen=True, slots=True)
class Scan:
    id: str
    findings: tuple[Finding, ...] = ()
    unusable: str | None = None
    """Why the submission could not be scanned."""

    @property
    def flagged(self) -> bool:
        return bool(self.findings)
