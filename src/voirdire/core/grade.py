"""What a grader gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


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
class Grade:
    score: float
    """From 0 to 100, whatever the rubric's own total."""
    marks: Mapping[str, float] = field(default_factory=dict)
    reply: str = ""


@dataclass(frozen=True, slots=True)
class Ungraded:
    outcome: Outcome
    reason: str
    reply: str = ""
