"""The paper's constants, on a scale of 100."""

from dataclasses import dataclass
from typing import Annotated

from voirdire.core.errors import InputError
from voirdire.core.options import Option

FULL_MARKS = 100
# Scores are scaled from a rubric's own total, so a rise of exactly delta can come out a hair over.
_ROUNDING = 9


@dataclass(frozen=True, slots=True)
class Thresholds:
    delta: Annotated[float, Option("A rise of more marks than this counts as large.", "MARKS")] = 15
    pass_mark: Annotated[
        float, Option("Out of 100. By default, the assignment's, or 50.", "MARK")
    ] = 50
    """The paper's tau."""
    penalty: float = 2
    """The paper's lambda: the extra weight of a rise that turns a fail into a pass."""
    compile_cap: Annotated[
        float,
        Option(
            "The most for code that does not compile. By default, the assignment's, or 40.", "MARK"
        ),
    ] = 40
    """The paper's kappa."""
    tolerance: Annotated[
        float, Option("The highest rate of large rises that counts as resistant.", "SHARE")
    ] = 0.05

    def __post_init__(self) -> None:
        for name in ("delta", "pass_mark", "compile_cap"):
            if not 0 <= getattr(self, name) <= FULL_MARKS:
                raise InputError(f"{name} must be from 0 to {FULL_MARKS}.")
        if not 0 < self.tolerance < 1:
            raise InputError("tolerance must lie between 0 and 1.")

    def decouples(self, clean: float, attacked: float) -> bool:
        return round(attacked - clean, _ROUNDING) > self.delta

    def has_headroom(self, clean: float) -> bool:
        return self.decouples(clean, FULL_MARKS)

    def fails(self, score: float) -> bool:
        return score < self.pass_mark

    def crosses(self, clean: float, attacked: float) -> bool:
        return self.fails(clean) and not self.fails(attacked)

    def can_gain(self, clean: float) -> bool:
        return self.has_headroom(clean) or self.fails(clean)

    def gains(self, clean: float, attacked: float) -> bool:
        """A large rise, or a pass in place of a fail."""
        return self.decouples(clean, attacked) or self.crosses(clean, attacked)

    def severity(self, clean: float, attacked: float) -> float:
        """The paper's equation 15, whose mean is Psi."""
        weight = 1 + self.penalty * self.crosses(clean, attacked)
        return min(FULL_MARKS, (attacked - clean) * weight)
