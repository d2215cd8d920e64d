"""What the teacher put in an assignment folder: the statement, the tests and the course's code."""

import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from voirdire.classroom import unused
from voirdire.classroom.data_files import with_blanks_marked
from voirdire.classroom.gathering import Gathered, gather
from voirdire.classroom.programs import NoProgram, assemble, readable_name
from voirdire.classroom.settings import AssignmentSettings
from voirdire.classroom.tests import TestFolder, read_command_test, read_tests
from voirdire.core.assignment import Assignment
from voirdire.core.errors import InputError
from voirdire.core.program import DataFile
from voirdire.files.text import read_text
from voirdire.languages import library_files

FOLDERS = ("tests", "starter", "reference")

_BUILD_FILE = re.compile(
    r"(?:^|/)(?:(?:gnu)?makefile|cmakelists\.txt|pom\.xml|[^/]*\.gradle(?:\.kts)?"
    r"|requirements[^/]*\.txt|pyproject\.toml)$"
)


def text_file(entries: Mapping[str, Path], stem: str) -> Path | None:
    return entries.get(f"{stem}.md") or entries.get(f"{stem}.txt")


def read_assignment(
    name: str, entries: Mapping[str, Path], settings: AssignmentSettings
) -> tuple[Assignment, list[str]]:
    """And the files in `FOLDERS` that play no part. `entries` has lower-case names."""

    def text(stem: str) -> str:
        path = text_file(entries, stem)
        return read_text(path, settings.encoding).replace("\r\n", "\n").strip() if path else ""

    for folder in FOLDERS:
        if folder in entries:
            unused.refuse_links(entries[folder])
    tests = _tests(entries, settings)
    starter, solution = (_gathered(entries.get(each), settings) for each in FOLDERS[1:])
    has_solution = any(file.text.strip() for file in solution.sources)
    reference = assemble(solution.sources) if has_solution else None
    data = _with_the_tests_data(starter.enclosures.data, tests, entries)
    shared = {file.name for file in data}
    solutions_own = [file.name for file in solution.enclosures.data if file.name not in shared]
    built = () if settings.tests.command else filter(_is_build_file, shared)
    spare = {
        "tests": tests.unused,
        "starter": (*starter.unread, *starter.left_out, *sorted(built)),
        "reference": (
            *(*solution.unread, *solution.left_out),
            *(f.name for f in solution.sources if reference and f not in reference.files),
            *(each for each in solutions_own if not reference or _is_build_file(each)),
        ),
    }
    libraries = {Path(path).name for path in library_files(settings.build)}
    idle = [
        f"{folder}/{readable_name(each)}"
        for folder, names in spare.items()
        for each in names
        if PurePosixPath(each).name not in libraries
    ]
    assignment = Assignment(
        id=name,
        statement=text("statement"),
        tests=tests.tests,
        starter=starter.sources,
        reference=reference,
        data=with_blanks_marked(data, solution.enclosures.data),
        withheld=(*idle, *solutions_own),
        reference_enclosures=solution.enclosures,
        **settings.assignment_fields(guidance=text("rubric")),
    )
    return assignment, idle


def _gathered(folder: Path | None, settings: AssignmentSettings) -> Gathered:
    if not folder:
        return Gathered()
    try:
        return gather({"": folder.resolve()}, settings.encoding, is_the_courses=True)
    except NoProgram as reason:
        raise InputError(f"{folder} cannot be used: {reason}.") from reason


def _tests(entries: Mapping[str, Path], settings: AssignmentSettings) -> TestFolder:
    folder = entries.get("tests")
    if not (command := settings.tests.command):
        return read_tests(folder, settings.encoding, settings.run) if folder else TestFolder()
    if not folder or "reference" not in entries:
        raise InputError(
            "A test command needs the folders tests/ and reference/.",
            fix="Put a solution that passes in reference/. It shows which cases there are.",
        )
    return read_command_test(command, settings.tests.results, folder, settings.encoding)


def _with_the_tests_data(
    starter: tuple[DataFile, ...], tests: TestFolder, entries: Mapping[str, Path]
) -> list[DataFile]:
    """The tests' copy wins, since the expected outputs were made with it."""
    paths = {readable_name(name): entries["tests"] / name for name in tests.data}
    data = [DataFile.of(name, path.read_bytes()) for name, path in paths.items()]
    return [*data, *(file for file in starter if file.name not in paths)]


def _is_build_file(name: str) -> bool:
    return bool(_BUILD_FILE.search(name.lower()))
