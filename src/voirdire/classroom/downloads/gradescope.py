"""Gradescope: submission_ID folders, and a file that says whose each is."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import yaml
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from voirdire.classroom.downloads.hand_in import HandIn
from voirdire.core.assignment import Student
from voirdire.core.errors import InputError
from voirdire.files.sheets import folded, headed, read_sheet
from voirdire.files.text import read_text

_METADATA = ("submission_metadata.yml", "submission_metadata.csv")

_EXPORT = re.compile(r"assignment_\d+_export")
_FOLDER = re.compile(r"submission_\d+")
# It builds only strings, lists and dicts, so an SID keeps its leading zeros.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class _Submitter(BaseModel, validate_by_name=True):
    name: str = Field(default="", validation_alias=":name")
    sid: str = Field(default="", validation_alias=":sid")
    email: str = Field(default="", validation_alias=":email")


class _Record(BaseModel, validate_by_name=True):
    submitters: list[_Submitter] = Field(default=[], validation_alias=":submitters")
    created_at: str = Field(default="", validation_alias=":created_at")

    @property
    def time(self) -> datetime:
        try:
            return datetime.fromisoformat(re.sub(r" (?=[Z+-])", "", self.created_at)).astimezone()
        except ValueError:
            return datetime.min.replace(tzinfo=UTC)


def claims(entry: Path) -> bool:
    return bool(_FOLDER.fullmatch(entry.name))


def read(folder: Path, entries: Sequence[Path]) -> list[HandIn]:
    folders = {entry.name: entry for entry in entries if claims(entry)}
    described = _read_metadata(folder) if folders else {}
    if not described and not _EXPORT.match(folder.name):
        return []
    records = {name: _Record() for name in folders} | described
    latest: dict[tuple[str, str], HandIn] = {}
    for key in sorted(records, key=lambda key: (records[key].time, len(key), key)):
        for who in records[key].submitters or [_Submitter()]:
            platform_id = who.sid or who.email or key
            emails = (who.email,) if who.email and who.sid else ()
            student = Student("gradescope", platform_id, who.name, other_ids=emails)
            parts = {"": folders[key]} if key in folders else {}
            latest[platform_id, who.email or who.name] = HandIn.of(student, parts)
    return list(latest.values())


def _read_metadata(folder: Path) -> dict[str, _Record]:
    as_yaml, as_csv = (folder / name for name in _METADATA)
    if not as_yaml.is_file():
        return _read_csv(as_csv) if as_csv.is_file() else {}
    try:
        document = yaml.load(read_text(as_yaml), _LOADER)
        return TypeAdapter(dict[str, _Record]).validate_python(document)
    except (yaml.YAMLError, ValidationError) as error:
        raise InputError(
            f"{as_yaml.name} is damaged, so it is not known who handed in what.",
            fix="Export the submissions from Gradescope again.",
        ) from error


def _read_csv(path: Path) -> dict[str, _Record]:
    sheet = read_sheet(path, headed("Submission ID"), "a Submission ID column")
    records: dict[str, _Record] = {}
    for cells in sheet.rows:
        row = {folded(heading): cells[column] for column, heading in enumerate(sheet.header.cells)}
        name = row.get("name") or f"{row.get('first name', '')} {row.get('last name', '')}"
        sid = row.get("sid") or row.get("student id", "")
        who = _Submitter(name=name.strip(), sid=sid, email=row.get("email", ""))
        blank = _Record(created_at=row.get("submission time", ""))
        records.setdefault(f"submission_{row['submission id']}", blank).submitters.append(who)
    return records
