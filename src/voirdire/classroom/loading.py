"""SOURCE, whichever kind it is."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

from voirdire.classroom import unused
from voirdire.classroom.archives import unpacked
from voirdire.classroom.cohort import Cohort
from voirdire.classroom.corpus import read_corpus
from voirdire.classroom.downloads.recognition import unwrapped
from voirdire.classroom.folder import handed_in, read_folder, read_submissions
from voirdire.classroom.programs import readable_name
from voirdire.classroom.settings import SETTINGS_FILE, read_settings
from voirdire.core.assignment import Assignment
from voirdire.core.errors import InputError
from voirdire.languages import library_files

_LAYOUTS = (
    "An assignment folder holds statement.md and submissions/. "
    "A corpus folder holds problems.jsonl and submissions.jsonl. "
    "`voirdire init` makes an assignment folder from a platform's download."
)


def load(source: str | PathLike[str], *, settings: str | PathLike[str] | None = None) -> Cohort:
    """Read an assignment folder or a corpus folder. `settings` replaces its assignment.toml."""
    cohort = _load(Path(source), settings, loose=False)
    if not cohort.submissions:
        reasons = "\n".join(f"{each.id}: {each.reason}" for each in cohort.unusable[:10])
        raise InputError(f"{source} holds no submission that can be used.", fix=reasons)
    return cohort


def load_any(source: str | PathLike[str]) -> Cohort:
    """As `load`, or else a bare download, a file, or a folder of submissions."""
    cohort = _load(Path(source), None, loose=True)
    if not cohort.submissions and not cohort.unusable:
        raise InputError(f"{source} holds no files.")
    return cohort


def named_entries(path: Path) -> dict[str, Path]:
    """A folder's files and folders, by their lower-case names."""
    entries: dict[str, Path] = {}
    for each in sorted(path.iterdir(), reverse=True) if path.is_dir() else ():
        # `Tests` beside `tests` keeps a key of its own, so that it is not lost in silence.
        entries[each.name if each.name.lower() in entries else each.name.lower()] = each
    return entries


def _load(source: Path, settings_file: str | PathLike[str] | None, *, loose: bool) -> Cohort:
    if not source.exists():
        raise InputError(f"{source} does not exist.", fix="" if loose else _LAYOUTS)
    try:
        with unpacked(source) as root:
            path = root if root == source else unwrapped(root)
            name = readable_name(source.resolve().name.removesuffix(".zip"))
            entries = named_entries(path)
            chosen = Path(settings_file) if settings_file else entries.get(SETTINGS_FILE)
            settings = read_settings(chosen)
            if "submissions.jsonl" in entries and "problems.jsonl" in entries:
                files = entries["problems.jsonl"], entries["submissions.jsonl"]
                used = (*files, *filter(None, [chosen]), *map(Path, library_files(settings.build)))
                spare = list(unused.unused_entries(entries.values(), used))
                advice = "A corpus's tests and references belong in problems.jsonl."
                notices = (*unused.notices(spare, advice), *settings.notices)
                cohort = read_corpus(name, *files, settings)
                return replace(cohort, notices=(*cohort.notices, *notices))
            has_statement = not entries.keys().isdisjoint({"statement.md", "statement.txt"})
            work = handed_in(entries)
            if work and (has_statement or not loose):
                cohort = read_folder(name, entries, settings, chosen)
                if loose or all(each.assignment.statement for each in cohort.submissions):
                    return cohort
                raise InputError(
                    f"{source} has no statement.md, or an empty one.",
                    fix="Write the task that the students were set in it.",
                )
            if not loose:
                raise InputError(
                    f"{source} is neither an assignment folder nor a corpus.", fix=_LAYOUTS
                )
            unknown = Assignment(name, "", **settings.assignment_fields())
            return read_submissions(
                work or root, unknown, settings.encoding, zipped=root != source and not work
            )
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error
