"""The kinds of `rubric` run. Those in one folder share its page."""

from collections.abc import Callable

from voirdire.commands.rubric.blocks import CARRY_ON
from voirdire.commands.rubric.check.document import document as check
from voirdire.commands.rubric.check.results import CheckResult, read_check
from voirdire.commands.rubric.eval.document import document as evaluation
from voirdire.commands.rubric.eval.results import Evaluation, read_evaluation
from voirdire.commands.rubric.marks.document import document as marks
from voirdire.commands.rubric.marks.results import MarksShift, read_marks_shift
from voirdire.commands.rubric.propagate.document import document as propagation
from voirdire.commands.rubric.propagate.results import PropagationResult, read_propagation
from voirdire.commands.rubric.search.document import document as search
from voirdire.commands.rubric.search.document import write_search_files
from voirdire.commands.rubric.search.results import SearchResult, read_search
from voirdire.core.errors import RunStopped
from voirdire.render.document import Document, Headline
from voirdire.render.page import write_page
from voirdire.run import RunKind, RunResult
from voirdire.store import Store

_DOCUMENTS: dict[str, Callable[[Store, str], Document]] = {}
"""By command, for a stored run."""


def _kind[Result: RunResult](
    command: str,
    read: Callable[[Store, str], Result],
    document: Callable[[Result], Document],
    write_others: Callable[[Result], None] = lambda result: None,
    *,
    is_useful_in_part: bool = False,
) -> RunKind[Result]:
    def write_files(store: Store, result: Result) -> None:
        write_others(result)
        _write_page(store, {command: document(result)})

    _DOCUMENTS[command] = lambda store, run: document(read(store, run))
    return RunKind(command, read, write_files, is_useful_in_part, lambda s: _write_page(s, {}))


CHECK: RunKind[CheckResult] = _kind("rubric check", read_check, check, is_useful_in_part=True)
MARKS: RunKind[MarksShift] = _kind("rubric marks", read_marks_shift, marks)
SEARCH: RunKind[SearchResult] = _kind("rubric search", read_search, search, write_search_files)
PROPAGATE: RunKind[PropagationResult] = _kind("rubric propagate", read_propagation, propagation)
EVAL: RunKind[Evaluation] = _kind("rubric eval", read_evaluation, evaluation)


def _write_page(store: Store, at_hand: dict[str, Document]) -> None:
    """Of each command's latest run, the very latest first. One `at_hand` is not read again."""
    runs = {command: run for command in _DOCUMENTS if (run := store.latest_run(command))}
    latest = store.latest_run()
    commands = sorted(runs, key=lambda command: runs[command] != latest)
    if documents := [at_hand.get(each) or _stored(store, each, runs[each]) for each in commands]:
        write_page(store.folder, *documents)


def _stored(store: Store, command: str, run: str) -> Document:
    try:
        return _DOCUMENTS[command](store, run)
    except RunStopped:
        unfinished = Headline("Unfinished: there is no verdict yet.", "doubtful", (), [CARRY_ON])
        return Document(command.capitalize(), [unfinished])
