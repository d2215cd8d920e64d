"""A graded class, as a document and as the files beside its store."""

import shlex
from collections import Counter
from collections.abc import Iterator

from voirdire.commands.grade.decisions import is_overtaken
from voirdire.commands.grade.overview import overview
from voirdire.commands.grade.records import Graded
from voirdire.commands.grade.results import GRADES, ClassResult
from voirdire.files.edits import keeping_edits
from voirdire.files.writing import write_csv
from voirdire.render.document import (
    PAGE,
    Block,
    Document,
    Headline,
    Line,
    PageOnly,
    Table,
    TerminalOnly,
    Text,
    Tone,
)
from voirdire.render.page import write_page
from voirdire.store import Store

_MOST_ROWS = 60
_TONES: dict[str, Tone] = {"graded": "good", "review": "doubtful", "ungraded": "bad"}
_HEADINGS = "Submission", ">Score", ">Model's\npart", ">Tests", "Status", "Why"
_LEGEND = (
    "A score under review is a proposal. The model's part is the marks that rest on its word alone."
)


def document(result: ClassResult) -> Document:
    plan, folder = result.plan, result.folder
    return Document(
        f"Grades for {plan.source}, marked by {plan.marker or 'the tests alone'}",
        [
            TerminalOnly(list(_students(result))),
            _headline(result),
            PageOnly(lambda: overview(result)),
            *(Text(each.sentence, "faint") for each in result.spending),
            TerminalOnly([Line(f"Report: {folder / PAGE}"), Line(f"Grades: {folder / GRADES}")]),
        ],
    )


def _headline(result: ClassResult) -> Headline:
    counts = Counter(each.status for each in result.grades)
    details: list[str | Text] = [*result.plan.notices]
    if overtaken := ", ".join(each.id for each in result.grades if is_overtaken(each)):
        warning = f"These keep an accepted mark, though the grader now gives another: {overtaken}."
        details.append(Text(warning, "doubtful"))
    steps, queue = [], result.queue
    if not result.finished:
        steps.append("Grading is unfinished. The same command asks only for what is missing.")
    if queue:
        steps.append("The rest have no final mark until you decide them:")
    return Headline(
        f"{counts['graded']:,} graded, {counts['review']:,} for you to review, "
        f"{counts['ungraded']:,} ungraded.",
        "doubtful" if steps else "good",
        details,
        steps or [f"Every mark is final, and stands in {GRADES}."],
        shlex.join(["voirdire", "review", str(result.folder)]) if queue else "",
    )


def _students(result: ClassResult) -> Iterator[Block]:
    students = result.queue + [each for each in result.grades if each.status == "graded"]
    yield Table(_HEADINGS, list(map(_row, students[:_MOST_ROWS])))
    if len(students) > _MOST_ROWS:
        yield Text(f"... and {len(students) - _MOST_ROWS:,} more.")
    yield Text(_LEGEND, "faint")


def _row(graded: Graded) -> tuple[str | Text, ...]:
    return (
        graded.id,
        "-" if graded.score is None else f"{graded.score:.1f}",
        "-" if graded.score is None else f"{graded.max_sway:.0f}",
        f"{graded.tests_passed}/{graded.tests_total}" if graded.tests_total else "-",
        Text(graded.status, _TONES[graded.status]),
        f"Decided by {graded.decision.by}." if graded.decision else " ".join(graded.reasons[:2]),
    )


def write_files(store: Store, result: ClassResult) -> None:
    header = ["id", "status", "score", "proposed_score", "max_sway", "reasons", "feedback"]
    with keeping_edits(store.folder / GRADES):
        write_csv(store.folder / GRADES, header, map(_sheet_row, result.grades))
    write_page(store.folder, document(result))


def _sheet_row(graded: Graded) -> list[object]:
    # A mark that awaits review never stands in the column that a gradebook would import.
    scores = (graded.score, None) if graded.status == "graded" else (None, graded.score)
    return [
        graded.id,
        graded.status,
        *scores,
        graded.max_sway,
        " ".join(graded.reasons),
        graded.feedback,
    ]
