"""Arguments that several functions take."""

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path

from voirdire.classroom.cohort import Cohort
from voirdire.classroom.loading import load, load_any
from voirdire.core.progress import Progress
from voirdire.models.base import Model
from voirdire.models.registry import Connection, open_model

PathArgument = str | PathLike[str]
Source = PathArgument | Cohort
"""A path, or what `voirdire.load` returned."""

RUNS = Path("voirdire-runs")


def as_cohort(source: Source) -> Cohort:
    return source if isinstance(source, Cohort) else load(source)


def any_cohort(source: Source) -> Cohort:
    """Plain files and folders too."""
    return source if isinstance(source, Cohort) else load_any(source)


def as_names(names: str | Iterable[str]) -> list[str]:
    """From a list, or from one string with commas."""
    joined = names if isinstance(names, str) else ",".join(names)
    return list(dict.fromkeys(filter(None, map(str.strip, joined.split(",")))))


def run_folder(out: PathArgument | None, command: str, cohort: Cohort) -> Path:
    return Path(out) if out else RUNS / f"{command}-{cohort.name}"


def as_model(model: str | Model, connection: Connection, progress: Progress) -> Model:
    if not isinstance(model, str):
        return model
    return open_model(model, replace(connection, on_retry=connection.on_retry or progress.note))
