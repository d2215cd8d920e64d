"""What a person's decision does to a grade."""

from dataclasses import replace

from voirdire.core.errors import InputError
from voirdire.core.thresholds import FULL_MARKS
from voirdire.grading.records import Decision, Graded
from voirdire.store import digest


def subject_of(graded: Graded) -> str:
    """A decision is about one student's work, so it outlives a regrade but not a resubmission."""
    return digest(graded.id, graded.work)


def check_mark(mark: float, out_of: float = FULL_MARKS) -> None:
    if not 0 <= mark <= out_of:
        raise InputError(f"A mark must be from 0 to {out_of:g}, not {mark:g}.")


def decided(graded: Graded, decision: Decision | None) -> Graded:
    if decision is None:
        return graded
    # The criteria add up to the grader's score, and would contradict any other.
    agrees = graded.score is not None and round(graded.score, 2) == round(decision.score, 2)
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


def _set_by_hand(graded: Graded) -> str:
    lines = ["Course staff set this mark."]
    if graded.compiles is False:
        lines.append("In the automatic checks, the program did not compile.")
    elif graded.tests_total:
        passed = f"{graded.tests_passed} of {graded.tests_total}"
        lines.append(f"In the automatic checks, the program passed {passed} tests.")
    return "\n".join(lines)
