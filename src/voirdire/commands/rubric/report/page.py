"""One page for the latest run of each `rubric` command in a folder."""

from collections.abc import Callable
from types import ModuleType
from typing import Any

from voirdire.commands.rubric.check.results import read_check
from voirdire.commands.rubric.eval.results import read_evaluation
from voirdire.commands.rubric.marks.results import read_marks_shift
from voirdire.commands.rubric.propagate.results import read_propagation
from voirdire.commands.rubric.report import (
    charts,
    check_wording,
    eval_wording,
    marks_wording,
    propagate_wording,
    search_wording,
)
from voirdire.commands.rubric.report.changed_pairs import shown_pairs
from voirdire.commands.rubric.report.diff import as_text, diff
from voirdire.commands.rubric.search.results import read_search
from voirdire.core.errors import RunStopped
from voirdire.files.writing import write_text
from voirdire.render.page import PAGE, render
from voirdire.store import Store

# Each has a template of its name, in `templates/rubric`.
_COMMANDS: dict[str, tuple[Callable[[Store, str], Any], ModuleType]] = {
    "check": (read_check, check_wording),
    "marks": (read_marks_shift, marks_wording),
    "search": (read_search, search_wording),
    "propagate": (read_propagation, propagate_wording),
    "eval": (read_evaluation, eval_wording),
}


def write_rubric_page(store: Store) -> bool:
    """The latest run comes first. False if the folder holds none."""
    runs = {name: run for name in _COMMANDS if (run := store.latest_run(f"rubric {name}"))}
    if not runs:
        return False
    latest = store.latest_run()
    names = sorted(runs, key=lambda name: runs[name] != latest)
    write_text(
        store.folder / PAGE,
        render(
            "rubric/page.html",
            sections={name: _section(store, name, runs[name]) for name in names},
            charts=charts,
            diff=diff,
            as_text=as_text,
            shown_pairs=lambda result: shown_pairs(store, result),
        ),
    )
    return True


def _section(store: Store, name: str, run: str) -> tuple[object | None, ModuleType]:
    read, words = _COMMANDS[name]
    try:
        return read(store, run), words
    except RunStopped:
        return None, words
