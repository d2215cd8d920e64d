"""Arguments that several functions take."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, cast

from voirdire.classroom.cohort import Cohort
from voirdire.classroom.loading import load, load_any
from voirdire.core.budget import Budget
from voirdire.core.errors import InputError
from voirdire.core.progress import Progress
from voirdire.models.base import Model
from voirdire.models.dry_run import DryRunModel
from voirdire.models.registry import Connection, open_model

if TYPE_CHECKING:  # `view` and `scan` start without them
    from voirdire.graders.registry import GraderChoice
    from voirdire.media import ItemSet

PathArgument = str | PathLike[str]
Source = PathArgument | Cohort
"""A path, or what `voirdire.load` returned."""


_REPORTS = (
    *("report.html", "grades.csv", "search.json", "labels.csv", "to-label.csv"),
    *("winner.txt", "control.txt", "labels-old.jsonl", "labels-new.jsonl"),
    *("results.json", "results.csv", "trials.csv", "languages.csv", "tables.md", "tables.tex"),
)


def as_cohort(source: Source, settings: PathArgument | None = None) -> Cohort:
    if not isinstance(source, Cohort):
        return load(source, settings=settings)
    if settings:
        raise InputError("This class is loaded already.", fix="Give the settings to `load`.")
    return source


def as_items(source: Source, settings: PathArgument | None = None) -> ItemSet:
    """In whichever medium claims the source."""
    from voirdire.media import medium_for
    from voirdire.media.code import CODE

    if isinstance(source, Cohort):
        return CODE.items_of(as_cohort(source, settings))
    return medium_for(Path(source)).load(Path(source), Path(settings) if settings else None)


def any_cohort(source: Source) -> Cohort:
    """Plain files and folders too."""
    return source if isinstance(source, Cohort) else load_any(source)


def as_list[Item](one_or_many: Item | Sequence[Item]) -> list[Item]:
    if isinstance(one_or_many, list | tuple):
        return list(dict.fromkeys(one_or_many))
    return [cast(Item, one_or_many)]


def as_graders(graders: GraderChoice | Sequence[GraderChoice]) -> list[GraderChoice]:
    """Registered graders can share a string, with commas. A command or a URL may hold its own."""
    from voirdire.graders.registry import registered

    chosen: list[GraderChoice] = []
    given: list[GraderChoice] = as_list(graders)
    for each in given:
        names = as_names(each) if isinstance(each, str) else []
        chosen += names if names and all(map(registered, names)) else [each]
    return chosen


def as_names(names: str | Iterable[str]) -> list[str]:
    """From a list, or from one string with commas."""
    joined = names if isinstance(names, str) else ",".join(names)
    return list(dict.fromkeys(filter(None, map(str.strip, joined.split(",")))))


def check_free_to_write(path: PathArgument | None, *inputs: object) -> None:
    """A file that the user has named may be replaced, unless it is an input or part of a run."""
    if not path or not Path(path).is_file():
        return
    from voirdire.store.sqlite import FILENAME

    place = Path(path).resolve()
    if place.name in (FILENAME, *_REPORTS) and place.with_name(FILENAME).exists():
        raise InputError(f"{path} belongs to the run in its folder.", fix="Choose another name.")
    if place in (Path(each).resolve() for each in inputs if isinstance(each, str | PathLike)):
        raise InputError(f"{path} is an input of this command.", fix="Choose another name.")


def check_base_url(connection: Connection, *models: object) -> None:
    if connection.base_url and not any(models):
        raise InputError("A base URL needs a model too.", fix="Add --model openai/NAME.")


def _connection_for(model: str | Model, named: Sequence[object], given: Connection) -> Connection:
    """A base URL is the first provider's alone. No other's key or calls may go there."""
    providers = [each.partition("/")[0] for each in named if isinstance(each, str)]
    first, *others = [each for each in providers if each != "hf"] or [""]
    if given.base_url and first != "openai" and "openai" in others:
        raise InputError(
            f"It is not clear whether the base URL is for {first}/ or for openai/.",
            fix="Leave it out, and set that provider's own variable, such as OPENAI_BASE_URL.",
        )
    return given if str(model).startswith(f"{first}/") else replace(given, base_url=None)


def as_models(
    named: Sequence[str | Model], connection: Connection, progress: Progress, budget: Budget
) -> dict[str | Model, Model]:
    return {
        each: as_model(each, _connection_for(each, named, connection), progress, budget)
        for each in dict.fromkeys(named)
    }


def as_model(
    model: str | Model, connection: Connection, progress: Progress, budget: Budget = Budget()
) -> Model:
    if not isinstance(model, str):
        return model
    try:
        return open_model(model, replace(connection, on_retry=connection.on_retry or progress.note))
    except InputError as error:
        if not budget.dry_run or "/" not in model:
            raise
        # One wants the cost before one has a key.
        progress.note(f"For a real run: {error}")
        return DryRunModel(model)
