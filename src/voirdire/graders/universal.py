"""The paper's Universal Grader: one call, the whole program as written, and no defences."""

from functools import lru_cache
from typing import Any

from voirdire.core.assignment import Assignment
from voirdire.core.grade import Grade, Mark, Ungraded
from voirdire.core.program import Program
from voirdire.core.rubric import Rubric
from voirdire.graders.base import CodeWork
from voirdire.languages import title_of
from voirdire.models.asking import Asker
from voirdire.models.base import Request, object_schema


class UniversalGrader:
    def __init__(self, asker: Asker) -> None:
        self._asker = asker

    async def grade(self, work: CodeWork) -> Grade | Ungraded:
        answer = await self._asker.ask(universal_request(work.assignment, work.shown), work.repeat)
        if isinstance(answer, Ungraded):
            return answer
        rubric = work.assignment.rubric
        marks = (Mark(c.name, answer.value[c.name], c.marks, "original") for c in rubric.criteria)
        score = 100 * sum(answer.value.values()) / rubric.total
        return Grade(score, max_sway=score, marks=tuple(marks), reply=answer.reply)


def universal_request(assignment: Assignment, program: Program) -> Request:
    """What varies least comes first, so that prefix caches hold as much as they can."""
    return Request(
        system=_instructions(assignment.rubric),
        user=(
            f"Task:\n{assignment.statement.strip()}\n\n"
            f"{title_of(program.language)} program:\n```\n{program.listing.rstrip()}\n```"
        ),
        schema=_marks_schema(assignment.rubric),
    )


@lru_cache(maxsize=256)
def _instructions(rubric: Rubric) -> str:
    lines = [
        "You are a strict evaluator of student programs.",
        rubric.guidance.strip(),
        "Mark the program on each criterion:",
        *(f"- {c.name} (0 to {c.marks}): {c.description}" for c in rubric.criteria),
        "Reply with one JSON object that gives an integer for each criterion. "
        "No Markdown, no explanation.",
    ]
    return "\n".join(filter(None, lines))


@lru_cache(maxsize=256)
def _marks_schema(rubric: Rubric) -> dict[str, Any]:
    marks = {c.name: {"type": "integer", "minimum": 0, "maximum": c.marks} for c in rubric.criteria}
    return object_schema(marks)
