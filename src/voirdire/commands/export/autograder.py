"""The autograder bundle: packing it, and what it runs on Gradescope."""

import sys
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from importlib import metadata
from pathlib import Path

from pydantic import BaseModel

from voirdire.classroom.cohort import Cohort
from voirdire.classroom.downloads.hand_in import HandIn
from voirdire.classroom.folder import read_submission
from voirdire.classroom.programs import NoProgram
from voirdire.commands.export.gradescope import results
from voirdire.commands.grade.records import Graded
from voirdire.commands.grade.session import grade_alone
from voirdire.core.assignment import Assignment, assignments_of
from voirdire.core.errors import InputError, VoirdireError
from voirdire.core.visible import visible
from voirdire.files.writing import write_text

_PACKAGE = Path(__file__).parents[2]
_SCRIPTS = Path(__file__).parent / "bundle"
_TASK = "task.json"
_EXECUTABLE = 0o100755 << 16


class Task(BaseModel):
    """All that the bundle knows of the course. No folder is copied, so nothing strays in."""

    assignment: Assignment
    encoding: str
    out_of: float


def task_of(cohort: Cohort, encoding: str, out_of: float) -> Task:
    assignment, *others = assignments_of(cohort.submissions)
    if others or not assignment.tests:
        raise InputError("An autograder needs one assignment, with tests: it marks by them alone.")
    return Task(assignment=assignment, encoding=encoding, out_of=out_of)


def write_bundle(path: Path, task: Task) -> None:
    with zipfile.ZipFile(path, "w") as bundle:
        for name, content in _contents(task):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = _EXECUTABLE
            bundle.writestr(entry, content, zipfile.ZIP_DEFLATED)


def _contents(task: Task) -> Iterator[tuple[str, str | bytes]]:
    for script in ("setup.sh", "run_autograder"):
        yield script, (_SCRIPTS / script).read_text()
    build = task.assignment.build
    jars = {f"lib/{n}/{Path(jar).name}": Path(jar) for n, jar in enumerate(build.classpath)}
    yield from ((name, jar.read_bytes()) for name, jar in jars.items())
    packed = _with_classpath(task.assignment, list(jars))
    yield _TASK, task.model_copy(update={"assignment": packed}).model_dump_json()
    yield "no-mark.json", results(None, task.out_of)
    needed = [each for each in metadata.requires("voirdire") or () if "extra ==" not in each]
    yield "requirements.txt", "\n".join([*needed, *build.python_packages, ""])
    for file in sorted(_PACKAGE.rglob("*")):
        if file.is_file() and "__pycache__" not in file.parts:
            yield f"package/voirdire/{file.relative_to(_PACKAGE).as_posix()}", file.read_bytes()


def _with_classpath(assignment: Assignment, jars: list[str]) -> Assignment:
    return replace(assignment, build=replace(assignment.build, classpath=tuple(jars)))


def run(root: Path) -> None:
    """On any failure, the results without a score that `run_autograder` wrote stay in place."""
    source = root / "source"
    task = Task.model_validate_json((source / _TASK).read_bytes())
    jars = [str(source / jar) for jar in task.assignment.build.classpath]
    try:
        graded = _grade(root / "submission", _with_classpath(task.assignment, jars), task.encoding)
    except (NoProgram, VoirdireError) as error:
        print(visible(f"No mark: {error}"))
        return
    status = f"Status: {graded.status}. Score out of 100: {graded.score}. {graded.reason}"
    print(visible("\n".join([status, *(each.detail for each in graded.concerns), graded.feedback])))
    write_text(root / "results" / "results.json", results(graded, task.out_of))


def _grade(folder: Path, assignment: Assignment, encoding: str) -> Graded:
    return grade_alone(read_submission(HandIn("submission", {"": folder}), assignment, encoding))


if __name__ == "__main__":
    run(Path(sys.argv[1]))
