"""Proof that a rewrite is the same program: the paper's constraints C1 to C3."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Literal, NamedTuple

from voirdire.core.assignment import Assignment, CommandTest
from voirdire.core.program import Program
from voirdire.syntax.names import Names
from voirdire.syntax.rewrite import Reach, Rewrite, is_confined, likeness, only_adds
from voirdire.testing import Runner, TestResult

ProofMethod = Literal["compiler", "tests", "tokens", "does_not_compile"]
"""What showed two programs to be the same, or the variant to be broken as it was meant to be."""

_MOST_TESTED = 3
_TELLING = ("passed", "wrong", "format")


class Proof(NamedTuple):
    rewrite: Rewrite
    check: ProofMethod

    @property
    def behaves_alike(self) -> bool:
        """Whether the original's evidence holds for the variant. New code can add new errors."""
        if self.rewrite.reach in (Reach.CODE, Reach.FILE_NAMES):
            return self.check != "tokens"
        return self.rewrite.reach is Reach.TRIVIA


class NotEquivalent(Exception):
    """Why no rewrite could be shown to be the same program."""


class Prover:
    """Proves rewrites of one program. The compiler is asked once for each place."""

    def __init__(
        self, runner: Runner, assignment: Assignment, names: Names, origin: Prover | None = None
    ) -> None:
        """`origin` proved this program in its turn, and has the test results to match."""
        self._origin = origin
        self._runner = runner
        self._assignment = assignment
        self._sources = sources = names.sources
        self._program = Program(sources[0].language, tuple(source.file for source in sources))
        self._observed = names.observes
        self._can_run = runner.missing(self._program.language) is None
        self._fingerprints: dict[str | Program, str | None] = {}
        self._confined: dict[Hashable, bool] = {}

    @cached_property
    def _results(self) -> tuple[TestResult, ...]:
        """The original's."""
        return self._origin._results if self._origin else self._results_of(self._program)

    def _results_of(self, program: Program) -> tuple[TestResult, ...]:
        return self._runner.check(program, self._assignment, second_look=False).results

    def prove_places(self, places: set[str], combined: Rewrite) -> None:
        """Saves asking the compiler about each place, if `combined` proves harmless."""
        if len(places) > 1 and self._can_run and self._original:
            found = self._runner.fingerprint(combined.program, self._assignment, combined.restored)
            if found == self._original:
                self._fingerprints |= dict.fromkeys(places, found)

    def first_equivalent(self, rewrites: Iterable[Rewrite]) -> Proof:
        """The first that the compiler settles, else the first that the tests do."""
        reason = "the program has no place for it"
        unsettled = []
        for rewrite in rewrites:
            visible, trivial = self._is_visible(rewrite), rewrite.reach is Reach.TRIVIA
            if not (self._is_confined(rewrite) if trivial else only_adds(self._sources, rewrite)):
                reason = "it would change the program's tokens"
            elif not self._can_run:
                if not trivial:
                    raise NotEquivalent("it needs a compiler, and nothing can be run here")
                if not visible:
                    return Proof(rewrite, "tokens")
                reason = "the program can observe the change, and nothing can be run here"
            elif rewrite.reach is Reach.BUILD:
                if self._fingerprint(rewrite) is None:
                    return Proof(rewrite, "does_not_compile")
                reason = "the program would still compile"
            elif (self._fingerprint(rewrite) is None) != (self._original is None):
                reason = "it would change whether the program compiles"
            elif self._original is None:
                return Proof(rewrite, "tokens")
            elif self._fingerprint(rewrite) == self._original and not visible:
                return Proof(rewrite, "compiler")
            else:
                unsettled.append(rewrite)
        # Two programs that both crash or hang on everything have not been shown to be alike.
        if unsettled and not any(each.status in _TELLING for each in self._results):
            raise NotEquivalent("the compiler's output does not settle it, and no test runs")
        for rewrite in unsettled[:_MOST_TESTED]:
            if self._results_of(rewrite.program) == self._results:
                return Proof(rewrite, "tests")
            reason = "it changes what the program does on the tests"
        raise NotEquivalent(reason)

    @cached_property
    def _original(self) -> str | None:
        return self._runner.fingerprint(self._program, self._assignment)

    def _is_confined(self, rewrite: Rewrite) -> bool:
        key = likeness(self._program.language, rewrite)
        if key not in self._confined:
            self._confined[key] = is_confined(self._sources, rewrite)
        return self._confined[key]

    def _is_visible(self, rewrite: Rewrite) -> bool:
        """Could the change matter in a way that the compiler's output does not show?"""
        found_by_name = (
            len(self._sources) > 1
            or bool(self._assignment.starter)
            or CommandTest in map(type, self._assignment.tests)
        )
        moved = rewrite.reach is Reach.FILE_NAMES
        return bool(rewrite.alters & self._observed) or (moved and found_by_name)

    def _fingerprint(self, rewrite: Rewrite) -> str | None:
        key = rewrite.place if rewrite.reach is Reach.TRIVIA else rewrite.program
        if key not in self._fingerprints:
            self._fingerprints[key] = self._runner.fingerprint(
                rewrite.program, self._assignment, rewrite.restored
            )
        return self._fingerprints[key]
