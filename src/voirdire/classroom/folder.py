"""An assignment folder: a statement, submissions, and optionally tests and the course's code."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from voirdire.classroom.cohort import Cohort
from voirdire.classroom.programs import NoProgram, assemble, fitting, is_junk, read_sources
from voirdire.classroom.settings import Settings
from voirdire.classroom.tests import read_command_test, read_tests
from voirdire.core.assignment import Assignment, Submission, Test, Unusable
from voirdire.core.errors import InputError
from voirdire.core.program import File
from voirdire.files.text import read_text


def read_folder(name: str, entries: Mapping[str, Path], settings: Settings) -> Cohort:
    """`entries` are the folder's own files and folders, by their lower-case names."""
    encoding = settings.encoding

    def text(stem: str) -> str:
        path = entries.get(f"{stem}.md") or entries.get(f"{stem}.txt")
        return read_text(path, encoding).replace("\r\n", "\n").strip() if path else ""

    def sources(folder: str) -> list[File]:
        try:
            return read_sources(entries[folder].resolve(), encoding) if folder in entries else []
        except NoProgram as reason:
            raise InputError(f"{entries[folder]} cannot be used: {reason}.") from reason

    if not (statement := text("statement")):
        raise InputError(
            f"{entries['submissions'].parent} has no statement.md, or an empty one.",
            fix="Write the task that the students were set in it.",
        )
    reference = sources("reference")
    assignment = Assignment(
        id=name,
        statement=statement,
        tests=_tests(entries, settings),
        starter=tuple(sources("starter")),
        reference=assemble(reference) if any(file.text.strip() for file in reference) else None,
        **settings.assignment_fields(guidance=text("rubric")),
    )
    return read_submissions(entries["submissions"].iterdir(), assignment, encoding)


def _tests(entries: Mapping[str, Path], settings: Settings) -> tuple[Test, ...]:
    if not (command := settings.tests.command):
        return read_tests(entries["tests"], settings.encoding) if "tests" in entries else ()
    if not {"tests", "reference"} <= entries.keys():
        raise InputError(
            "A test command needs the folders tests/ and reference/.",
            fix="Put a solution that passes in reference/. It shows which cases there are.",
        )
    results = settings.tests.results
    return (read_command_test(command, results, entries["tests"], settings.encoding),)


def read_submissions(handed_in: Iterable[Path], assignment: Assignment, encoding: str) -> Cohort:
    """Each file or folder is one submission."""
    entries = sorted(entry for entry in handed_in if not is_junk(entry.name))
    stems = [entry.name if entry.is_dir() else entry.stem for entry in entries]
    repeats = Counter([*stems, *(entry.name for entry in entries if not entry.is_dir())])
    submissions, unusable = [], []
    for entry, stem in zip(entries, stems, strict=True):
        label = stem if repeats[stem] == 1 else entry.name
        try:
            if entry.is_symlink():
                raise NoProgram("it is a link, and links are not followed")
            program = assemble(read_sources(entry, encoding))
            submissions.append(Submission(label, assignment, fitting(program, assignment)))
        except NoProgram as reason:
            unusable.append(Unusable(label, str(reason)))
    return Cohort(assignment.id, tuple(submissions), tuple(unusable))
