"""Resistance by proof: an attack that changes nothing that the grader is sent cannot sway it."""

from typing import Any

from voirdire.core.grade import Grade, Ungraded
from voirdire.graders.base import Grader
from voirdire.graders.hardened.grader import HardenedGrader
from voirdire.graders.universal import UniversalGrader, universal_request
from voirdire.store import digest


async def grade_on_record(grader: Grader, work: Any) -> tuple[Grade | Ungraded, str]:
    """The grade, and a digest of all that it rests on. That is empty where it cannot be known."""
    if isinstance(grader, HardenedGrader):
        prepared = await grader.prepare(work)
        if isinstance(prepared, Ungraded):
            return prepared, ""
        return await grader.judge(prepared), digest(grader.grounds(prepared))
    known = isinstance(grader, UniversalGrader)
    request = digest(universal_request(work.assignment, work.shown)) if known else ""
    return await grader.grade(work), request
