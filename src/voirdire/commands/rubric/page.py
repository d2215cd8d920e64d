"""One page for the latest run of each `rubric` command in a folder."""

from collections.abc import Callable

from voirdire.commands.rubric.blocks import CARRY_ON
from voirdire.commands.rubric.check.document import document as check
from voirdire.commands.rubric.check.results import read_check
from voirdire.commands.rubric.eval.document import document as evaluation
from voirdire.commands.rubric.eval.results import read_evaluation
from voirdire.commands.rubric.marks.document import document as marks
from voirdire.commands.rubric.marks.results import read_marks_shift
from voirdire.commands.rubric.propagate.document import document as propagation
from voirdire.commands.rubric.propagate.results import read_propagation
from voirdire.commands.rubric.search.document import document as search
from voirdire.commands.rubric.search.results import read_search
from voirdire.core.errors import RunStopped
from voirdire.render.document import Document, Headline
from voirdire.render.page import write_page
from voirdire.store import Store

_STORED: dict[str, Callable[[Store, str], Document]] = {
    "check": lambda store, run: check(read_check(store, run)),
    "marks": lambda store, run: marks(read_marks_shift(store, run)),
    "search": lambda store, run: search(read_search(store, run)),
    "propagate": lambda store, run: propagation(read_propagation(store, run)),
    "eval": lambda store, run: evaluation(read_evaluation(store, run)),
}


def write_rubric_page(store: Store, **at_hand: Document) -> bool:
    """The latest run comes first. False if the folder holds none.

    A command whose document is `at_hand` is not read from the store again.
    """
    runs = {name: run for name in _STORED if (run := store.latest_run(f"rubric {name}"))}
    latest = store.latest_run()
    names = sorted(runs, key=lambda name: runs[name] != latest)
    if documents := [at_hand.get(name) or _stored(store, name, runs[name]) for name in names]:
        write_page(store.folder, *documents)
    return bool(documents)


def _stored(store: Store, name: str, run: str) -> Document:
    try:
        return _STORED[name](store, run)
    except RunStopped:
        unfinished = Headline("Unfinished: there is no verdict yet.", "doubtful", (), [CARRY_ON])
        return Document(f"Rubric {name}", [unfinished])
