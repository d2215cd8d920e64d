"""What awaits the teacher's approval. Nothing reads drafts/ when it grades."""

import itertools
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import BaseModel

from voirdire.classroom.loading import named_entries
from voirdire.classroom.settings import SETTINGS_FILE, read_settings
from voirdire.classroom.tests import TestRecord
from voirdire.core.assignment import SingleTest
from voirdire.core.errors import InputError
from voirdire.core.rubric import Criterion, Reads
from voirdire.files.records import read_jsonl, read_toml
from voirdire.files.text import read_text
from voirdire.files.writing import write_text

DRAFT_TESTS = Path("drafts", "tests.jsonl")
DRAFT_READS = Path("drafts", "reads.toml")

_READS_HELP = """\
# What each criterion is marked from, as proposed from its wording. Change any that is wrong.
#   "tests"     the share of tests passed
#   "view"      a model, from the program without its names and comments
#   "original"  a model, from the program as written, which a student could sway
"""


class _Proposals(BaseModel):
    reads: dict[str, Reads] = {}


def add_criteria(folder: Path, criteria: Sequence[Criterion]) -> list[str]:
    """Without `reads`, so that `grade` refuses them until they are approved. Returns notes."""
    path = _settings_file(folder)
    if read_settings(path).rubric.criteria:
        return [
            f"{path} has criteria already, so the rubric's were not added. Edit them there, "
            "or delete them and run this again."
        ]
    tables = [{"name": c.name, "marks": c.marks, "description": c.description} for c in criteria]
    write_text(path, f"{read_text(path)}\n{tomlkit.dumps({'rubric': {'criteria': tables}})}")
    return []


def save_reads(folder: Path, proposed: Mapping[str, Reads]) -> dict[str, Reads]:
    """Returns the proposals as they stand, with the teacher's changes."""
    held = _drafted_reads(folder)
    standing = {name: held.get(name, reads) for name, reads in proposed.items()}
    if standing.keys() - held.keys():
        write_text(folder / DRAFT_READS, _READS_HELP + tomlkit.dumps({"reads": standing}))
    return standing


def save_tests(folder: Path, tests: Sequence[SingleTest]) -> None:
    lines = (json.dumps(asdict(test), ensure_ascii=False) for test in tests)
    write_text(folder / DRAFT_TESTS, "".join(f"{line}\n" for line in lines))


def drafted_tests(folder: Path) -> list[TestRecord]:
    path = folder / DRAFT_TESTS
    return list(read_jsonl(path, TestRecord)) if path.exists() else []


def approve(folder: Path) -> list[str]:
    """Put the drafts into effect. Returns notes."""
    tests, reads = drafted_tests(folder), _drafted_reads(folder)
    if not tests and not reads:
        raise InputError(f"{folder} holds no drafts to approve.")
    notes = []
    if reads:
        path = _settings_file(folder)
        read_settings(path)  # for its clear errors
        document: Any = tomlkit.parse(read_text(path))
        for criterion in document.get("rubric", {}).get("criteria", []):
            if criterion["name"] in reads:
                criterion.setdefault("reads", reads[criterion["name"]])
        write_text(path, tomlkit.dumps(document))
        (folder / DRAFT_READS).unlink()
        notes.append(f"What each criterion reads is now in {path}.")
    if tests:
        home = named_entries(folder).get("tests", folder / "tests")
        home.mkdir(exist_ok=True)
        names = (home / f"drafted-{number}.jsonl" for number in itertools.count(1))
        target = (folder / DRAFT_TESTS).rename(next(each for each in names if not each.exists()))
        notes.append(f"The drafted tests are now in {target}.")
    return notes


def _drafted_reads(folder: Path) -> dict[str, Reads]:
    path = folder / DRAFT_READS
    return read_toml(path, _Proposals).reads if path.exists() else {}


def _settings_file(folder: Path) -> Path:
    return named_entries(folder).get(SETTINGS_FILE, folder / SETTINGS_FILE)
