"""What a person's decision does to a grade."""

import math
from dataclasses import replace

from voirdire.commands.grade.records import Decision, Graded
from voirdire.core import reasons
from voirdire.core.errors import InputError
from voirdire.core.reasons import reason
from voirdire.core.thresholds import FULL_MARKS


def check_scale(out_of: float | None) -> None:
    if out_of is not None and not 0 < out_of < math.inf:
        raise InputError(f"Marks must be out of more than 0, not {out_of:g}.")


def check_mark(mark: float, out_of: float = FULL_MARKS) -> None:
    if not 0 <= mark <= out_of:
        raise InputError(f"A mark must be from 0 to {out_of:g}, not {mark:g}.")


def decided(graded: Graded, decision: Decision | None) -> Graded:
    """A decision outlives a regrade, but not a change in the facts that it rested on."""
    if decision is None:
        return graded
    agrees = _same(graded.score, decision.score)
    if decision.work != graded.work:
        if _was_accepted(decision):
            return graded
        return _reopened(graded, decision, "before the work or the statement changed")
    then, now = ((each.tests_passed, each.tests_total) for each in (decision, graded))
    if then != now and not (
        agrees or graded.score is None or _same(graded.score, decision.proposed)
    ):
        return _reopened(graded, decision, "when it passed {} of {} tests".format(*then))
    # The criteria add up to the grader's score, and would contradict any other.
    feedback = graded.feedback if agrees else _set_by_hand(graded)
    return replace(
        graded,
        status="graded",
        score=decision.score,
        max_sway=0,
        marks=graded.marks if agrees else (),
        reason="",
        feedback=f"{feedback}\n{decision.comment}".strip(),
        decision=decision,
        proposed=graded.score,
    )


def is_overtaken(graded: Graded) -> bool:
    """A person accepted the grader's mark, and the grader now gives another."""
    decision = graded.decision
    if decision is None or graded.proposed is None:
        return False
    return _was_accepted(decision) and not _same(graded.proposed, decision.score)


def _was_accepted(decision: Decision) -> bool:
    return _same(decision.proposed, decision.score)


def _same(proposed: float | None, score: float | None) -> bool:
    return proposed is not None and score is not None and round(proposed, 2) == round(score, 2)


def _reopened(graded: Graded, decision: Decision, when: str) -> Graded:
    why = reason(reasons.OUTDATED, by=decision.by, score=round(decision.score, 2), when=when)
    return replace(
        graded,
        status="ungraded" if graded.score is None else "review",
        concerns=(why, *graded.concerns),
    )


def _set_by_hand(graded: Graded) -> str:
    lines = ["Course staff set this mark."]
    if graded.compiles is False:
        lines.append("In the automatic checks, the program did not compile.")
    elif graded.tests_total:
        passed = f"{graded.tests_passed} of {graded.tests_total}"
        lines.append(f"In the automatic checks, the program passed {passed} tests.")
    return "\n".join(lines)
