"""`init`."""

from pathlib import Path
from typing import Annotated

from voirdire.classroom.folder import handed_in
from voirdire.classroom.loading import load_any, named_entries
from voirdire.classroom.settings import SETTINGS_FILE
from voirdire.commands import options
from voirdire.commands.arguments import PathArgument, as_model, check_base_url
from voirdire.commands.init import drafts
from voirdire.commands.init.checking import InitResult, look_over
from voirdire.commands.init.rubric import read_rubric
from voirdire.commands.init.scaffold import Materials, place_download, place_materials
from voirdire.core.errors import InputError
from voirdire.core.options import Argument, Option
from voirdire.core.progress import SILENT, Progress
from voirdire.models.base import Model
from voirdire.models.registry import Connection


def init(
    source: Annotated[PathArgument, Argument("A platform's download, or an assignment folder.")],
    *,
    out: Annotated[PathArgument | None, Option("The folder to make.", "DIR")] = None,
    statement: Annotated[PathArgument | None, Option("The task, as text.", "FILE")] = None,
    reference: Annotated[PathArgument | None, Option("A model solution.", "PATH")] = None,
    tests: Annotated[PathArgument | None, Option("Your tests.", "DIR")] = None,
    starter: Annotated[PathArgument | None, Option("The course's code.", "PATH")] = None,
    rubric: Annotated[
        PathArgument | None, Option("A list or CSV of criteria with marks.", "FILE")
    ] = None,
    model: Annotated[
        str | Model | None, Option("Drafts test inputs from the statement.", "M")
    ] = None,
    connection: options.Reach = Connection(),
    approve: Annotated[bool, Option("Put the drafts into effect.")] = False,
    progress: Progress = SILENT,
) -> InitResult:
    """Make the assignment folder `out` from a download, or check one that exists.

    A `model` drafts tests where there are none. Drafts count only after a call with `approve`.
    """
    check_base_url(connection, model)
    if approve and (model or rubric):
        raise InputError("Drafts are approved in a step of their own, once you have read them.")
    folder, download = _places(Path(source), Path(out) if out else None)
    given = (statement, reference, tests, starter, rubric)
    materials = Materials(*(Path(each) if each else None for each in given))
    # Whatever can be refused is, before anything is written.
    materials.check(folder, download)
    criteria = read_rubric(materials.rubric) if materials.rubric else []
    drafter = as_model(model, connection, progress) if model else None
    notes = place_download(download, load_any(download), folder) if download else []
    notes += drafts.approve(folder) if approve else []
    notes += place_materials(materials, folder)
    notes += drafts.add_criteria(folder, criteria) if criteria else []
    return look_over(folder, drafter, notes, progress)


def _places(source: Path, out: Path | None) -> tuple[Path, Path | None]:
    """The assignment folder, and the download if there is one to copy into it."""
    if not source.exists():
        raise InputError(f"{source} does not exist.")
    entries = named_entries(source)
    elsewhere = out if out and out.resolve() != source.resolve() else None
    if handed_in(entries) and not elsewhere:
        return source, None
    if not elsewhere:
        raise InputError(f"{source} is not an assignment folder.", fix="Make one with --out DIR.")
    if handed_in(entries) and entries.keys() & {"statement.md", "statement.txt", SETTINGS_FILE}:
        raise InputError(f"{source} is an assignment folder already.", fix="Leave out --out.")
    return elsewhere, handed_in(entries) or source
