"""`report`."""

from pathlib import Path

from voirdire.api.arguments import PathArgument
from voirdire.auditing.analysis import analyse
from voirdire.auditing.change import Change, changes
from voirdire.auditing.results import AuditResult
from voirdire.core.errors import InputError
from voirdire.grading.results import ClassResult, read_class
from voirdire.reporting.audit_files import write_audit_files
from voirdire.reporting.class_files import write_class_files
from voirdire.store import Store


def report(folder: PathArgument) -> AuditResult | ClassResult:
    """Read the latest run in `folder`, finished or not, and write its files again."""
    with Store(Path(folder)) as store:
        if (latest := store.latest_run()) and latest == store.latest_run("grade"):
            graded = read_class(store, latest)
            write_class_files(graded)
            return graded
        result = analyse(store, store.latest_run("audit"))
        write_audit_files(store, result)
        return result


def compare(old: PathArgument, new: PathArgument) -> list[Change]:
    """The paired change in each vector's P_decouple, from one audit's folder to another's."""
    if found := changes(_audit(old), _audit(new)):
        return found
    raise InputError(f"{old} and {new} have no submission and vector in common.")


def _audit(folder: PathArgument) -> AuditResult:
    with Store(Path(folder)) as store:
        return analyse(store, store.latest_run("audit"))
