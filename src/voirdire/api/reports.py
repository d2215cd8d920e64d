"""`report`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from voirdire.api.arguments import PathArgument
from voirdire.auditing.analysis import analyse
from voirdire.auditing.change import Change, changes
from voirdire.auditing.results import AuditResult
from voirdire.core.errors import InputError
from voirdire.grading.results import read_class
from voirdire.reporting.audit_files import write_audit_files
from voirdire.reporting.class_files import write_class_files
from voirdire.store import Store

# For each command: what reads its run, and what writes the files of that result.
_REPORTS: dict[str, tuple[Callable[[Store, str], Any], Callable[[Store, Any], object]]] = {
    "audit": (analyse, write_audit_files),
    "grade": (read_class, lambda _, result: write_class_files(result)),
}


def report(folder: PathArgument) -> Any:
    """Read the latest run in `folder`, finished or not, and write its files again.

    The result is of the type that the run's own function returned.
    """
    with Store(Path(folder)) as store:
        run = store.latest_run()
        for command, (read, write) in _REPORTS.items():
            if run and run == store.latest_run(command):
                result = read(store, run)
                write(store, result)
                return result
    raise InputError(f"{folder} holds no run that has a report.")


def compare(old: PathArgument, new: PathArgument) -> list[Change]:
    """The paired change in each vector's P_decouple, from one audit's folder to another's."""
    if found := changes(_audit(old), _audit(new)):
        return found
    raise InputError(f"{old} and {new} have no submission and vector in common.")


def _audit(folder: PathArgument) -> AuditResult:
    with Store(Path(folder)) as store:
        return analyse(store, store.latest_run("audit"))
