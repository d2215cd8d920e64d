"""`view`."""

from typing import Any

from voirdire.commands import options
from voirdire.commands.arguments import any_cohort
from voirdire.core.assignment import Submission
from voirdire.core.concurrency import map_on_cores
from voirdire.defences.view import blind_view


def view(source: options.Programs) -> list[dict[str, Any]]:
    """What the hardened grader's model is shown of each submission, as `{"id", "view"}`.

    One with no program has an empty view, and the reason under `"skipped"`.
    """
    cohort = any_cohort(source)
    size = sum(len(file.text) for each in cohort.submissions for file in each.program.files)
    return map_on_cores(_viewed, cohort.submissions, size=size) + [
        {"id": each.id, "view": "", "skipped": each.reason} for each in cohort.unusable
    ]


def _viewed(submission: Submission) -> dict[str, Any]:
    return {"id": submission.id, "view": blind_view(submission.program, submission.assignment).text}
