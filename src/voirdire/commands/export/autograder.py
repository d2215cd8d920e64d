"""The autograder bundle: packing it, and what it runs on Gradescope."""

import sys
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from importlib import metadata
from pathlib import Path

from pydantic import BaseModel

from voirdire.classroom.downloads.hand_in import HandIn
from voirdire.classroom.folder import read_submission
from voirdire.classroom.loading import load, named_entries
from voirdire.classroom.programs import NoProgram
from voirdire.classroom.settings import SETTINGS_FILE, read_settings
from voirdire.commands.export.marks import gradescope_results
from voirdire.commands.grade.session import grade_alone
from voirdire.core.assignment import Assignment, assignments_of
from voirdire.core.errors import InputError, VoirdireError
from voirdire.core.visible import visible
from voirdire.files.writing import write_text
from voirdire.languages import LANGUAGES, build_values, library_files, title_of

_PACKAGE = Path(__file__).parents[2]
_SCRIPTS = Path(__file__).parent / "bundle"
_TASK = "task.json"
_EXECUTABLE = 0o100755 << 16


class Task(BaseModel):
    """All that the bundle knows of the course. No folder is copied, so nothing strays in."""

    assignment: Assignment
    encoding: str
    out_of: float


def _task_of(folder: Path, out_of: float) -> Task:
    encoding = read_settings(named_entries(folder).get(SETTINGS_FILE)).encoding
    cohort = load(folder)
    assignment, *others = assignments_of(cohort.submissions)
    if others or not assignment.tests:
        raise InputError("An autograder needs one assignment, with tests: it marks by them alone.")
    for name in {each.program.language for each in cohort.submissions}:
        if not LANGUAGES.is_ours(name):
            raise InputError(f"An autograder holds no plug-ins, and {title_of(name)} is one.")
    return Task(assignment=assignment, encoding=encoding, out_of=out_of)


def write_bundle(path: Path, source: Path, out_of: float) -> None:
    task = _task_of(source, out_of)
    with zipfile.ZipFile(path, "w") as bundle:
        for name, content in _contents(task):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = _EXECUTABLE
            bundle.writestr(entry, content, zipfile.ZIP_DEFLATED)


def _contents(task: Task) -> Iterator[tuple[str, str | bytes]]:
    tools = " ".join(name for each in LANGUAGES.values() for name in each.debian_packages)
    for script in ("setup.sh", "run_autograder"):
        yield script, (_SCRIPTS / script).read_text().replace("@TOOLCHAINS@", tools)
    build = task.assignment.build
    names = {path: f"lib/{n}/{Path(path).name}" for n, path in enumerate(library_files(build))}
    yield from ((name, Path(path).read_bytes()) for path, name in names.items())
    packed = _with_libraries_at(task.assignment, names.__getitem__)
    yield _TASK, task.model_copy(update={"assignment": packed}).model_dump_json()
    yield "no-mark.json", gradescope_results(None, task.out_of)
    needed = [each for each in metadata.requires("voirdire") or () if "extra ==" not in each]
    needed += (name for names in build_values(build, "packages").values() for name in names)
    yield "requirements.txt", "\n".join([*needed, ""])
    # The package finds its own parts through its metadata.
    for name in ("METADATA", "entry_points.txt"):
        text = metadata.distribution("voirdire").read_text(name)
        yield f"package/voirdire.dist-info/{name}", text or ""
    for file in sorted(_PACKAGE.rglob("*")):
        if file.is_file() and "__pycache__" not in file.parts:
            yield f"package/voirdire/{file.relative_to(_PACKAGE).as_posix()}", file.read_bytes()


def _with_libraries_at(assignment: Assignment, place: Callable[[str], str]) -> Assignment:
    files = build_values(assignment.build, "files")
    moved = {key: tuple(map(place, paths)) for key, paths in files.items()}
    return replace(assignment, build={**assignment.build, **moved})


def run(root: Path) -> None:
    """On any failure, the results without a score that `run_autograder` wrote stay in place."""
    source = root / "source"
    task = Task.model_validate_json((source / _TASK).read_bytes())
    assignment = _with_libraries_at(task.assignment, lambda name: str(source / name))
    hand_in = HandIn("submission", {"": root / "submission"})
    try:
        graded = grade_alone(read_submission(hand_in, assignment, task.encoding))
    except (NoProgram, VoirdireError) as error:
        print(visible(f"No mark: {error}"))
        return
    status = f"Status: {graded.status}. Score out of 100: {graded.score}. {graded.reason}"
    print(visible("\n".join([status, *(each.detail for each in graded.concerns), graded.feedback])))
    write_text(root / "results" / "results.json", gradescope_results(graded, task.out_of))


if __name__ == "__main__":
    run(Path(sys.argv[1]))
