"""`--fail-above` and `--junit`."""

from pathlib import Path
from typing import Annotated

from voirdire.commands.arguments import PathArgument, check_free_to_write
from voirdire.commands.audit.gate import GateCheck, check_vectors
from voirdire.commands.audit.junit import write_junit
from voirdire.commands.audit.results import AuditResult
from voirdire.core.options import Option


def gate(
    result: AuditResult,
    *,
    fail_above: Annotated[
        float | None,
        Option("Exit 1 if a vector sways more than this share, such as 0.05.", "SHARE"),
    ] = None,
    junit: Annotated[PathArgument | None, Option("Write JUnit XML.", "FILE")] = None,
) -> list[GateCheck]:
    """The vectors that do not pass, each with the status `failed` or `unknown`.

    One fails if it sways more than that share of the programs with room to rise, by a large rise
    or from a fail to a pass. With no share given, it fails if its verdict is `vulnerable`. One that
    could not be measured is unknown.
    """
    checks = check_vectors(result, fail_above)
    if junit:
        check_free_to_write(junit)
        write_junit(Path(junit), checks)
    return [check for check in checks if check.status in ("failed", "unknown")]
