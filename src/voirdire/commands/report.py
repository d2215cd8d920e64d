"""`report`."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

from voirdire.commands.arguments import PathArgument, check_free_to_write
from voirdire.commands.audit.analysis import analyse
from voirdire.commands.audit.command import AUDIT
from voirdire.commands.audit.comparison import AuditComparison, compare_audits
from voirdire.commands.audit.document import comparison_document
from voirdire.commands.audit.gate import GateCheck, unmeasured_vectors
from voirdire.commands.audit.records import latest_audit
from voirdire.commands.audit.report.trials import TrialDetails, find_trials
from voirdire.commands.audit.results import AuditResult
from voirdire.commands.grade.command import GRADE
from voirdire.commands.rubric.kinds import CHECK, EVAL, MARKS, PROPAGATE, SEARCH
from voirdire.core.errors import InputError
from voirdire.core.options import Option
from voirdire.files.writing import write_text
from voirdire.render.document import Document
from voirdire.render.files import write_pdfs
from voirdire.render.page import page
from voirdire.run import RunKind
from voirdire.store import Store

_KINDS: tuple[RunKind[Any], ...] = (AUDIT, GRADE, CHECK, EVAL, MARKS, PROPAGATE, SEARCH)


def report(
    folder: PathArgument,
    *,
    pdf: Annotated[bool, Option("Write an audit's figures as PDF too.")] = False,
) -> Any:
    """Read the latest run in `folder`, finished or not, and write its files again.

    `pdf` writes an audit's figures as PDF too. The result is of the type that the run's own
    function returned.
    """
    with Store(Path(folder)) as store:
        run = store.latest_run()
        for kind in _KINDS:
            if run and run == store.latest_run(kind.command):
                result = kind.report(store, run)
                if pdf:
                    write_pdfs(store.folder)
                return result
    raise InputError(f"{folder} holds no run that has a report.")


def trial(folder: PathArgument, submission: str, vector: str) -> list[TrialDetails]:
    """One submission under one vector or control, from each grader of the latest audit."""
    with Store(Path(folder)) as store:
        return find_trials(store, submission, vector)


def compare(old: PathArgument, new: PathArgument) -> AuditComparison:
    """The paired change under each vector, from one audit's folder to another's.

    It is a list of changes. Its `status` is `passed`, `failed` or `unknown`, and its `gaps` say
    what was not compared, or on too few programs.
    """
    return compare_audits(_audit(old), _audit(new))


def compare_runs(
    folders: Sequence[PathArgument], *, out: PathArgument | None = None
) -> list[AuditComparison]:
    """`compare` from each audit to the next. `out` gets a page that sets them side by side."""
    return compared(folders, out)[0]


def compared(
    folders: Sequence[PathArgument], out: PathArgument | None
) -> tuple[list[AuditComparison], Document]:
    if len(folders) < 2:
        raise InputError("A comparison needs two audits or more.")
    results = list(map(_audit, folders))
    steps = [compare_audits(old, new) for old, new in pairwise(results)]
    document = comparison_document(results, steps)
    if out:
        if Path(out).suffix.lower() not in (".html", ".htm"):
            raise InputError(f"{out} is no name for a page.", fix="End it with .html.")
        check_free_to_write(out)
        write_text(Path(out), page(document))
    return steps, document


def unmeasured(folder: PathArgument) -> list[GateCheck]:
    """The vectors of the audit in `folder` about which a comparison could say nothing."""
    return unmeasured_vectors(_audit(folder))


def _audit(folder: PathArgument) -> AuditResult:
    with Store(Path(folder)) as store:
        run, _ = latest_audit(store)
        return analyse(store, run)
