"""The paper's Universal Grader: one call, the whole program as written, and no defences."""

from voirdire.core.grade import Grade, Mark, Ungraded
from voirdire.graders.base import CodeWork
from voirdire.graders.universal_prompt import universal_request
from voirdire.models.asking import Asker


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
