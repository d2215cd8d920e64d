"""An assignment folder: a statement, submissions, and optionally tests and the course's code."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from voirdire.classroom import unused
from voirdire.classroom.cohort import Cohort
from voirdire.classroom.data_files import beside_the_courses, is_named
from voirdire.classroom.downloads.hand_in import HandIn
from voirdire.classroom.downloads.recognition import hand_ins, is_download
from voirdire.classroom.gathering import gather
from voirdire.classroom.materials import FOLDERS, read_assignment, text_file
from voirdire.classroom.programs import NoProgram, assemble, fitting
from voirdire.classroom.settings import AssignmentSettings
from voirdire.core.assignment import Assignment, Submission, Unusable
from voirdire.languages import library_files


def handed_in(entries: Mapping[str, Path]) -> Path | None:
    return entries.get("submissions") or entries.get("submissions.zip")


def read_folder(
    name: str, entries: Mapping[str, Path], settings: AssignmentSettings, settings_file: Path | None
) -> Cohort:
    work = handed_in(entries)
    assert work, "only a folder with submissions is an assignment folder"
    guidance = None if settings.rubric.guidance else text_file(entries, "rubric")
    used = (
        *(work, settings_file, guidance, text_file(entries, "statement")),
        *(*map(entries.get, FOLDERS), *map(Path, library_files(settings.build))),
    )
    beside = list(unused.unused_entries(entries.values(), list(filter(None, used))))
    assignment, within = read_assignment(name, entries, settings)
    assignment = replace(assignment, withheld=(*assignment.withheld, *beside))
    cohort = read_submissions(work, assignment, settings.encoding)
    return replace(cohort, notices=(*unused.notices([*beside, *within]), *settings.notices))


def read_submissions(
    path: Path, assignment: Assignment, encoding: str, *, zipped: bool = False
) -> Cohort:
    """From a platform's download, or a folder or zip in which each entry is one submission."""
    submissions, unusable = [], []
    with hand_ins(path, zipped=zipped) as found:
        for each in found:
            try:
                submissions.append(read_submission(each, assignment, encoding))
            except NoProgram as reason:
                unusable.append(Unusable(each.id, str(reason), each.student, each.digest()))
    return Cohort(assignment.id, tuple(submissions), tuple(unusable))


def read_submission(hand_in: HandIn, assignment: Assignment, encoding: str) -> Submission:
    found = gather(hand_in.parts, encoding)
    if not found.sources:
        raise NoProgram(found.why_no_source)
    if not hand_in.student and is_download([file.name for file in found.sources]):
        raise NoProgram("it is a whole class's download, and only one can be read at a time")
    program = fitting(assemble(found.sources), assignment)
    data, overruled = beside_the_courses(found.enclosures.data, assignment.data)
    code = program.listing
    return Submission(
        hand_in.id,
        assignment.enclosing(replace(found.enclosures, data=data)),
        program,
        student=hand_in.student,
        left_out=(
            *(*hand_in.left_out, *found.left_out),
            *(f.name for f in found.sources if f not in program.files and f.text.strip()),
            *(name for name in found.unread if is_named(name, code)),
            *(f"{name}, which differs from the course's" for name in overruled),
        ),
    )
