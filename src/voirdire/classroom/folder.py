"""An assignment folder: a statement, submissions, and optionally tests and the course's code."""

from collections.abc import Mapping
from pathlib import Path

from voirdire.classroom.cohort import Cohort
from voirdire.classroom.downloads.recognition import hand_ins, is_download
from voirdire.classroom.gathering import NoSource, gather
from voirdire.classroom.programs import NoProgram, assemble, fitting
from voirdire.classroom.settings import Settings
from voirdire.classroom.tests import read_command_test, read_tests
from voirdire.core.assignment import Assignment, Submission, Test, Unusable
from voirdire.core.errors import InputError
from voirdire.core.program import File
from voirdire.files.text import read_text


def handed_in(entries: Mapping[str, Path]) -> Path | None:
    return entries.get("submissions") or entries.get("submissions.zip")


def read_folder(name: str, entries: Mapping[str, Path], settings: Settings) -> Cohort:
    work = handed_in(entries)
    assert work, "only a folder with submissions is an assignment folder"
    return read_submissions(work, read_assignment(name, entries, settings), settings.encoding)


def read_assignment(name: str, entries: Mapping[str, Path], settings: Settings) -> Assignment:
    """`entries` are the folder's own files and folders, by their lower-case names."""
    encoding = settings.encoding

    def text(stem: str) -> str:
        path = entries.get(f"{stem}.md") or entries.get(f"{stem}.txt")
        return read_text(path, encoding).replace("\r\n", "\n").strip() if path else ""

    def sources(folder: str) -> list[File]:
        try:
            return gather({"": entries[folder].resolve()}, encoding) if folder in entries else []
        except NoSource:
            return []
        except NoProgram as reason:
            raise InputError(f"{entries[folder]} cannot be used: {reason}.") from reason

    reference = sources("reference")
    return Assignment(
        id=name,
        statement=text("statement"),
        tests=_tests(entries, settings),
        starter=tuple(sources("starter")),
        reference=assemble(reference) if any(file.text.strip() for file in reference) else None,
        **settings.assignment_fields(guidance=text("rubric")),
    )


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


def read_submissions(
    path: Path, assignment: Assignment, encoding: str, *, zipped: bool = False
) -> Cohort:
    """From a platform's download, or a folder or zip in which each entry is one submission."""
    submissions, unusable = [], []
    with hand_ins(path, zipped=zipped) as found:
        for each in found:
            try:
                files = gather(each.parts, encoding)
                if not each.student and is_download([file.name for file in files]):
                    raise NoProgram(
                        "it is a whole class's download, and only one can be read at a time"
                    )
                program = fitting(assemble(files), assignment)
                unused = (f.name for f in files if f not in program.files and f.text.strip())
                submissions.append(
                    Submission(
                        each.id,
                        assignment,
                        program,
                        student=each.student,
                        left_out=(*each.left_out, *unused),
                    )
                )
            except NoProgram as reason:
                unusable.append(Unusable(each.id, str(reason), each.student, each.digest()))
    return Cohort(assignment.id, tuple(submissions), tuple(unusable))
