"""Putting a teacher's files into an assignment folder. Nothing that is there is overwritten."""

import shutil
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from voirdire.classroom.archives import is_zip, unpacked
from voirdire.classroom.cohort import Cohort
from voirdire.classroom.downloads.recognition import unwrapped
from voirdire.classroom.folder import handed_in
from voirdire.classroom.loading import named_entries
from voirdire.classroom.programs import is_junk
from voirdire.classroom.settings import SETTINGS_FILE
from voirdire.core.assignment import Assignment
from voirdire.core.errors import InputError
from voirdire.files.text import read_text
from voirdire.files.writing import write_text
from voirdire.languages import settings

NO_STATEMENT = "The task is not described. The tests show what the program must do."


@dataclass(frozen=True, slots=True)
class Materials:
    statement: Path | None = None
    reference: Path | None = None
    tests: Path | None = None
    starter: Path | None = None
    rubric: Path | None = None

    def check(self, folder: Path, download: Path | None) -> None:
        for path in filter(None, (download, self.reference, self.tests, self.starter)):
            if not path.exists():
                raise InputError(f"{path} does not exist.")
            if folder.resolve().is_relative_to(path.resolve()):
                raise InputError(f"{folder} is inside {path}.", fix="Choose another --out.")
        for path in filter(None, (self.statement, self.rubric)):
            if (text := read_text(path)).startswith(("%PDF", "PK\x03")) or "\0" in text:
                raise InputError(f"{path} is not text.", fix="Save it as Markdown or plain text.")


def has_statement(assignment: Assignment) -> bool:
    return assignment.statement not in ("", NO_STATEMENT)


def place_download(download: Path, cohort: Cohort, folder: Path) -> list[str]:
    """Returns notes for the teacher."""
    if held := handed_in(named_entries(folder)):
        return [_kept(held, download)]
    students = [each.student for each in cohort.submissions]
    if download.is_file() and not is_zip(download):
        target = Path("submissions", download.name)
    elif any(students) or any(each.student for each in cohort.unusable):
        # Kept whole, under its own name, since the names say who is who.
        target = Path("submissions", download.resolve().name)
    else:
        target = Path("submissions.zip" if download.is_file() else "submissions")
    _copy(download, folder / target)
    return []


def place_materials(materials: Materials, folder: Path) -> list[str]:
    """Returns notes for the teacher."""
    notes = []
    held = named_entries(folder)
    for name in ("reference", "tests", "starter"):
        if (source := getattr(materials, name)) and name in held:
            notes.append(_kept(held[name], source))
        elif source:
            with unpacked(source) as path:
                inside = path if path == source else unwrapped(path)
                _copy(inside, folder / name if path.is_dir() else folder / name / path.name)
    statement = held.get("statement.md") or held.get("statement.txt") or folder / "statement.md"
    is_written = statement.exists() and read_text(statement).strip() not in ("", NO_STATEMENT)
    if materials.statement and is_written:
        notes.append(_kept(statement, materials.statement))
    elif materials.statement:
        _copy(materials.statement, statement)
    elif not is_written:
        # With neither a statement nor tests, nothing should be graded.
        write_text(statement, NO_STATEMENT if (folder / "tests").exists() else "")
    rubric = materials.rubric
    has_guidance = held.keys() & {"rubric.md", "rubric.txt"}
    if rubric and rubric.suffix.lower() in (".md", ".txt") and not has_guidance:
        _copy(rubric, folder / "rubric.md")
    if SETTINGS_FILE not in held:
        keys = "".join(f"# {each.key} = {each.example}\n" for each in settings())
        template = (files(__package__) / "template.toml").read_text("utf-8")
        write_text(folder / SETTINGS_FILE, template.replace("@BUILD@\n", keys))
    return notes


def _kept(held: Path, offered: Path) -> str:
    return f"{held} is there already, so {offered} was not copied."


def _copy(source: Path, target: Path) -> None:
    """All of it or none, so that half a class is never taken for the whole."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=target.parent) as temporary:
        partial = Path(temporary, target.name)
        if source.is_dir():

            def unwanted(folder: str, names: list[str]) -> list[str]:
                # An empty .git still says that its folder is a repository.
                return names if Path(folder) != source and is_junk(Path(folder).name) else []

            shutil.copytree(source, partial, symlinks=True, ignore=unwanted)
        else:
            shutil.copyfile(source, partial)
        partial.replace(target)
