"""What a calibration found."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from voirdire.stats.agreement import Closeness


@dataclass(frozen=True, slots=True, kw_only=True)
class Calibration:
    population: int
    pass_mark: float
    sheet: Path | None
    """The marking sheet, if a sample was just drawn."""
    sample: int
    graders: dict[str, Closeness]
    unmatched: list[str]
    """Tickets in the marks that name no scored work: mistyped, or the work has changed."""

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return asdict(self) | {
            "sheet": self.sheet and str(self.sheet),
            "graders": [{"grader": name} | asdict(each) for name, each in self.graders.items()],
        }
