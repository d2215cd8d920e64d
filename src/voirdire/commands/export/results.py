"""What an export did."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from voirdire.commands.export.filling import Filled


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportResult:
    final: int
    held: list[str]
    """Those who await review. Neither their mark nor their feedback was written."""
    ungraded: list[str]
    late: list[str]
    files: list[Path]
    sheet: Filled | None
    notices: list[str]

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return dict(to_jsonable_python(asdict(self)))
