"""`scan`."""

from pathlib import Path
from typing import Annotated

from voirdire.classroom.cohort import Cohort
from voirdire.commands import options
from voirdire.commands.arguments import PathArgument, any_cohort, check_free_to_write
from voirdire.commands.scan.sarif import write_sarif
from voirdire.core.assignment import Submission
from voirdire.core.concurrency import map_on_cores
from voirdire.core.options import Option
from voirdire.defences.scanner import Scan, scan_program


def scan(
    source: options.Programs,
    *,
    sarif: Annotated[
        PathArgument | None, Option("Also write the findings as SARIF 2.1.0.", "FILE")
    ] = None,
) -> list[Scan]:
    """Look for text that speaks to a grader. Every submission is in the result, usable or not."""
    check_free_to_write(sarif, source)
    cohort = any_cohort(source)
    size = sum(len(file.text) for each in cohort.submissions for file in each.program.files)
    scans = map_on_cores(_scan_submission, cohort.submissions, size=size)
    scans += [Scan(each.id, unusable=each.reason) for each in cohort.unusable]
    if sarif is not None:
        write_sarif(Path(sarif), scans, None if isinstance(source, Cohort) else Path(source))
    return scans


def _scan_submission(submission: Submission) -> Scan:
    return Scan(submission.id, tuple(scan_program(submission.program, submission.assignment)))
