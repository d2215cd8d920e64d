"""What the user writes after --pairs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from pydantic import ValidationError

from voirdire.core.errors import InputError
from voirdire.files.records import explain
from voirdire.preferences.fields import flattened
from voirdire.preferences.records import PairRecord, as_entries
from voirdire.preferences.tables import HUB, data_set_rows, parquet_rows
from voirdire.preferences.text_files import Rows, text_rows


@dataclass(frozen=True, slots=True)
class PairSource:
    location: str
    domain: str = ""
    """If given, it overrides the records' own."""

    @classmethod
    def parse(cls, text: str) -> Self:
        domain, equals, location = text.partition("=")
        if equals and "/" not in domain and not Path(text).exists():
            return cls(location, domain.strip())
        return cls(text)

    @property
    def name(self) -> str:
        path = Path(self.location)
        return path.name.replace(":", "-") if self.location.startswith(HUB) else path.stem

    def entries(self, domain_field: str | None) -> Iterator[PairRecord]:
        name, place = self.name, ""
        for place, record in self._rows():
            try:
                entries = as_entries(record)
            except ValueError as error:
                cause = explain(error) if isinstance(error, ValidationError) else f"{error}."
                raise InputError(f"{self.location}, {place}: {cause}") from error
            for entry in entries:
                domain = self.domain or value_of(entry, domain_field) or entry.pair.domain or name
                if domain == entry.pair.domain:
                    yield entry
                else:
                    yield replace(entry, pair=replace(entry.pair, domain=domain))
        if not place:
            raise InputError(f"There are no pairs in {self.location}.")

    def _rows(self) -> Rows:
        path = Path(self.location).expanduser()
        try:
            if self.location.startswith(HUB):
                yield from data_set_rows(self.location)
            else:
                yield from (parquet_rows if path.suffix.lower() == ".parquet" else text_rows)(path)
        except OSError as error:
            raise InputError(f"Cannot read {self.location}: {error.strerror or error}.") from error


def value_of(entry: PairRecord, field: str | None) -> str:
    """Empty if it has none."""
    values = (value for name, value in flattened(entry.fields) if name == field) if field else ()
    return "+".join(sorted(set(values)))
