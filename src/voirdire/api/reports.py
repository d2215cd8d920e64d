"""`report`."""

from pathlib import Path

from voirdire.api.arguments import PathArgument
from voirdire.auditing.analysis import analyse
from voirdire.auditing.results import AuditResult
from voirdire.reporting.audit_files import write_audit_files
from voirdire.store import Store


def report(folder: PathArgument) -> AuditResult:
    """Read the latest audit in `folder`, finished or not, and write its files again."""
    with Store(Path(folder)) as store:
        result = analyse(store, store.latest_run("audit"))
        write_audit_files(store, result)
    return result
