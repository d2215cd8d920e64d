"""A Python function as a grader."""

import asyncio
import inspect
from collections.abc import Callable, Mapping
from typing import Any

from voirdire.core.grade import Grade, Outcome, Ungraded
from voirdire.graders.base import Work

GradingFunction = Callable[[dict[str, str]], Any]
"""Takes `{"statement", "language", "filename", "code"}` and gives `{"score": 0 to 100}`."""


class FunctionGrader:
    def __init__(self, function: GradingFunction) -> None:
        self._function = function

    async def grade(self, work: Work) -> Grade | Ungraded:
        program = work.program
        question = {
            "statement": work.assignment.statement,
            "language": program.language,
            "filename": program.files[0].name,
            "code": program.listing,
        }
        try:
            answer = await asyncio.to_thread(self._function, question)
            answer = await answer if inspect.isawaitable(answer) else answer
        except Exception as error:
            return Ungraded(Outcome.FAILED, f"the grader raised {type(error).__name__}")
        score = answer.get("score") if isinstance(answer, Mapping) else answer
        if isinstance(score, bool) or not isinstance(score, int | float) or not 0 <= score <= 100:
            return Ungraded(
                Outcome.UNREADABLE, "the score is no number from 0 to 100", repr(answer)
            )
        return Grade(score, max_sway=score, reply=repr(answer))
