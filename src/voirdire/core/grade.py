"""What a grader gives back."""

from dataclasses import dataclass
from enum import StrEnum

from voirdire.core.reasons import ReviewReason
from voirdire.core.rubric import Reads


class Outcome(StrEnum):
    """How a call ended. Only `ANSWERED` is a score; the rest are never counted as a zero."""

    ANSWERED = "answered"
    REFUSED = "refused"
    FILTERED = "filtered"
    CUT_OFF = "cut_off"
    TOO_LONG = "too_long"
    UNREADABLE = "unreadable"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Mark:
    criterion: str
    marks: float
    out_of: int
    reads: Reads
    lines: tuple[int, ...] = ()
    """Those cited, of the text that the criterion reads."""
    comment: str = ""


@dataclass(frozen=True, slots=True)
class Grade:
    score: float
    """From 0 to 100, whatever the rubric's own total."""
    max_sway: float
    """How much of the score rests on a model's word alone: the most that an attack can have won."""
    marks: tuple[Mark, ...] = ()
    concerns: tuple[ReviewReason, ...] = ()
    reply: str = ""


@dataclass(frozen=True, slots=True)
class Ungraded:
    outcome: Outcome
    reason: str
    reply: str = ""
