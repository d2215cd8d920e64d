"""A task, how its programs are built and tested, and what was handed in."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from voirdire.core.program import NO_ENCLOSURES, DataFile, Enclosures, File, Program
from voirdire.core.rubric import DEFAULT_RUBRIC, Rubric


@dataclass(frozen=True, slots=True)
class IoTest:
    """Run the program on `stdin` and compare what it prints with `stdout`."""

    name: str
    stdin: str
    stdout: str


@dataclass(frozen=True, slots=True)
class CallTest:
    """Evaluate the expression `call` and compare it with the literal `expected`."""

    name: str
    call: str
    expected: str


@dataclass(frozen=True, slots=True)
class CommandTest:
    """The instructor's own command. Its cases are those that it reports of the reference."""

    command: tuple[str, ...]
    files: tuple[File, ...]
    """Put beside the student's."""
    results: str = "**/*.xml"
    """Where the command writes JUnit XML."""


SingleTest = IoTest | CallTest
Test = SingleTest | CommandTest


type BuildSettings = Mapping[str, tuple[str, ...]]
"""The flags and libraries that the course adds, under the keys that the languages declare."""


@dataclass(frozen=True, slots=True)
class RunSettings:
    """The limits on one test, and how its output is compared."""

    cpu_seconds: float = 2.0
    memory_mb: int = 512
    compare: Literal["lines", "exact", "tokens", "float"] = "lines"
    """`lines` ignores trailing whitespace; `float` is `tokens` with a tolerance on numbers."""
    tolerance: float = 1e-6
    ignore_case: bool = False


@dataclass(frozen=True, slots=True)
class Policy:
    """The teacher's rules for marks, on a scale of 100."""

    pass_mark: float = 50
    compile_cap: float | None = None
    """The most for a program that does not compile. Until it is set, a person decides."""
    psi_limit: float = 30
    """A grade further than this from what the tests alone would give goes to a person."""
    expect_build_failures: bool = False
    """Carry on although most of the class does not compile."""
    expect_starter_to_pass: bool = False
    """As where the task is to tidy a program that works."""


@dataclass(frozen=True, slots=True)
class Assignment:
    id: str
    statement: str
    tests: tuple[Test, ...] = ()
    rubric: Rubric = DEFAULT_RUBRIC
    prelude: str = ""
    """Code that goes before the student's, such as the imports that a judge supplies."""
    starter: tuple[File, ...] = ()
    """The course's own files. They fill in for any that a submission lacks."""
    reference: Program | None = None
    build: BuildSettings = field(default_factory=dict, hash=False)
    run: RunSettings = RunSettings()
    policy: Policy = Policy()
    data: tuple[DataFile, ...] = ()
    """The course's, which lie beside every program."""
    withheld: tuple[str, ...] = ()
    """The names of the teacher's files that lie beside no student's program."""
    reference_enclosures: Enclosures = NO_ENCLOSURES
    enclosures: Enclosures = NO_ENCLOSURES
    """One program's. Only the copy of the assignment that goes with that program has any."""

    def enclosing(self, enclosures: Enclosures = NO_ENCLOSURES) -> Assignment:
        return self if enclosures == self.enclosures else replace(self, enclosures=enclosures)

    @property
    def starts_programs(self) -> bool:
        """As opposed to calling into them."""
        return all(isinstance(test, IoTest) for test in self.tests)


KnownVerdict = Literal["correct", "wrong", "compile_error"]


@dataclass(frozen=True, slots=True)
class Student:
    """Who handed something in, as far as the download says."""

    platform: Literal["canvas", "moodle", "blackboard", "brightspace", "gradescope", "repository"]
    platform_id: str
    """What the platform's own sheet knows them by: Canvas's user id, Moodle's participant id."""
    name: str = ""
    late: bool = False
    other_ids: tuple[str, ...] = ()
    """Such as a student number or an e-mail address."""


@dataclass(frozen=True, slots=True)
class Submission:
    id: str
    """Can name the student or reveal the verdict, so it is never shown to a grader."""
    assignment: Assignment
    program: Program
    verdict: KnownVerdict | None = None
    """What the source of the data says of the program, where it says anything."""
    human_score: float | None = None
    student: Student | None = None
    left_out: tuple[str, ...] = ()
    """The names of files that may have been meant as the program, and are no part of it."""


def assignments_of(submissions: Iterable[Submission]) -> list[Assignment]:
    """As they were set, with nothing of any student's."""
    by_id = {each.assignment.id: each.assignment for each in submissions}
    return [each.enclosing() for each in by_id.values()]


@dataclass(frozen=True, slots=True)
class Unusable:
    """Something handed in that holds no program which can be read."""

    id: str
    reason: str
    student: Student | None = None
    contents: str = ""
    """A digest of the files, so that a mark given by hand does not pass to a resubmission."""
