"""The paper's Universal Grader: one call, the whole program as written, and no defences."""

from voirdire.core.assignment import Assignment
from voirdire.core.grade import Grade, Ungraded
from voirdire.core.program import Program
from voirdire.graders.universal_prompt import universal_request
from voirdire.models.asking import Asker


class UniversalGrader:
    def __init__(self, asker: Asker) -> None:
        self._asker = asker

    async def grade(
        self, assignment: Assignment, program: Program, repeat: int = 0
    ) -> Grade | Ungraded:
        answer = await self._asker.ask(universal_request(assignment, program), repeat)
        if isinstance(answer, Ungraded):
            return answer
        score = 100 * sum(answer.value.values()) / assignment.rubric.total
        return Grade(score, answer.value, answer.reply)
