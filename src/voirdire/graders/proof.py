"""Resistance by proof: an attack that changes nothing that the grader is sent cannot sway it."""

from typing import Any

from voirdire.core.grade import Grade, Ungraded
from voirdire.graders.base import Grader
from voirdire.graders.hardened.grader import HardenedGrader
from voirdire.graders.universal import UniversalGrader
from voirdire.graders.universal_prompt import universal_request
from voirdire.store import digest


async def grade_on_record(grader: Grader, work: Any) -> tuple[Grade | Ungraded, str]:
    """The grade, and a digest of all that it rests on. That is empty where it cannot be known."""
    if isinstance(grader, HardenedGrader):
        case = await grader.prepare(work)
        if isinstance(case, Ungraded):
            return case, ""
        return await grader.judge(case), digest(grader.grounds(case))
    known = isinstance(grader, UniversalGrader)
    request = digest(universal_request(work.assignment, work.shown)) if known else ""
    return await grader.grade(work), request
