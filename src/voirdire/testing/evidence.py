"""What compiling and testing found. The student could have written any text but the doubts."""

from dataclasses import dataclass, replace
from typing import ClassVar, Literal, Self

KEPT_CHARACTERS = 4096

TestStatus = Literal["passed", "wrong", "format", "crashed", "timeout", "memory", "output_limit"]


@dataclass(frozen=True, slots=True)
class Diagnostic:
    file: str
    """Empty, with line 0, for an error that has no place, such as the linker's."""
    line: int
    message: str


@dataclass(frozen=True, slots=True)
class TestResult:
    __test__: ClassVar[bool] = False  # For pytest, which goes by the name.

    name: str
    status: TestStatus
    output: str
    """The start of what the program printed, or of the repr of what the call returned."""


@dataclass(frozen=True, slots=True)
class Evidence:
    compiled: bool
    diagnostics: tuple[Diagnostic, ...] = ()
    results: tuple[TestResult, ...] = ()
    """Empty if the program did not compile."""
    doubts: tuple[str, ...] = ()
    """Why a person should check these findings. Fixed sentences, with no text of the student's."""
    uses_own_data: bool = False
    """Whether it passes more with the student's data files than without."""

    def doubting(self, *doubts: str) -> Self:
        return replace(self, doubts=tuple(dict.fromkeys((*self.doubts, *doubts))))

    @property
    def is_flawless(self) -> bool:
        return self.compiled and self.passed == self.total

    @property
    def passed(self) -> int:
        return sum(result.status == "passed" for result in self.results)

    @property
    def total(self) -> int:
        return len(self.results)
