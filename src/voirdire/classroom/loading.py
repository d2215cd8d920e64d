"""SOURCE, whichever kind it is."""

from os import PathLike
from pathlib import Path

from voirdire.classroom.cohort import Cohort
from voirdire.classroom.corpus import read_corpus
from voirdire.classroom.folder import read_folder
from voirdire.classroom.settings import SETTINGS_FILE, read_settings
from voirdire.core.errors import InputError

_LAYOUTS = (
    "An assignment folder holds statement.md and submissions/. "
    "A corpus folder holds problems.jsonl and submissions.jsonl."
)


def load(source: str | PathLike[str], *, settings: str | PathLike[str] | None = None) -> Cohort:
    """Read an assignment folder or a corpus folder. `settings` replaces its assignment.toml."""
    path = Path(source)
    if not path.is_dir():
        problem = "is not a folder" if path.exists() else "does not exist"
        raise InputError(f"{path} {problem}.", fix=_LAYOUTS)
    try:
        cohort = _read(path, Path(settings) if settings else None)
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error
    if not cohort.submissions:
        reasons = "\n".join(f"{each.id}: {each.reason}" for each in cohort.unusable[:10])
        raise InputError(f"{path} holds no submission that can be used.", fix=reasons)
    return cohort


def _read(path: Path, settings_file: Path | None) -> Cohort:
    entries = {entry.name.lower(): entry for entry in path.iterdir()}
    settings = read_settings(settings_file or entries.get(SETTINGS_FILE))
    name = path.resolve().name
    if "submissions.jsonl" in entries and "problems.jsonl" in entries:
        return read_corpus(name, entries["problems.jsonl"], entries["submissions.jsonl"], settings)
    if "submissions" in entries:
        return read_folder(name, entries, settings)
    raise InputError(f"{path} is neither an assignment folder nor a corpus.", fix=_LAYOUTS)
