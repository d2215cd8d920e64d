"""The one way in: compile and test programs of any language."""

import os
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from tempfile import gettempdir
from typing import ClassVar, Self

from voirdire.core import reasons
from voirdire.core.assignment import Assignment, BuildSettings, CommandTest, IoTest
from voirdire.core.concurrency import ReadWriteLock, cores
from voirdire.core.errors import InputError, RunStopped, ToolMissing
from voirdire.core.program import File, Program
from voirdire.languages import LANGUAGES, needed_instead, title_of
from voirdire.sandbox import Sandbox, diagnose, find_sandbox, hand_over
from voirdire.testing import doubts
from voirdire.testing.allowances import with_allowances
from voirdire.testing.data import Datum, data_of, write_beside_source
from voirdire.testing.evidence import Diagnostic, Evidence, TestResult
from voirdire.testing.excuses import excuses
from voirdire.testing.layout import Layout, encode, lay_out
from voirdire.testing.steadiness import varies
from voirdire.testing.suite.suite import Suite
from voirdire.testing.tester import Attempt, ProgramTester
from voirdire.testing.toolchain import NO_RENAMING, DoesNotCompile, Renaming, Toolchain, workplace

_LEAST_FREE_BYTES = 64 << 20
_LEAST_FREE_FILES = 1000
_ELSEWHERE = "TMPDIR to another folder, and run the same command again."


class Runner:
    """Safe to share between threads. Starts nothing until asked; use it in a `with` block."""

    is_local: ClassVar[bool] = True

    def __init__(self, sandbox: Sandbox | None = None) -> None:
        self.slots = cores()
        """How many programs it can work on at once."""
        self._chosen_sandbox = sandbox
        self._toolchains: dict[str, Toolchain] = {}
        self._trusted: set[tuple[object, ...]] = set()
        self._suites: dict[Assignment, Suite] = {}
        self._suites_lock = threading.Lock()
        self._owned = ExitStack()
        self._lock = threading.Lock()
        self._machine_lock = ReadWriteLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._toolchains.clear()
        self._suites.clear()
        self._owned.close()

    def missing(self, language: str) -> str | None:
        """Why this language cannot be compiled here, or None if it can."""
        try:
            self._toolchain(language)
        except ToolMissing as error:
            return error.message
        return None

    def fingerprint(
        self, program: Program, assignment: Assignment, restored: Renaming = NO_RENAMING
    ) -> str | None:
        """A digest of the compiler's output, or None if the program does not compile.

        Equal digests mean equal behaviour, reflection aside; unequal ones prove nothing.
        Nothing is linked.
        """
        toolchain = self._toolchain(program.language)
        files = lay_out(program, assignment)
        with self._machine_lock.shared(), suppress(DoesNotCompile):
            return toolchain.fingerprint(files, assignment, restored)
        _ensure_room()
        self._rule_out_our_fault(program.language, assignment.build)
        return None

    def check(
        self, program: Program, assignment: Assignment, *, second_look: bool = True
    ) -> Evidence:
        """Build the program and run all the assignment's tests.

        A second look asks whether the results vary, hide right logic or were cut short.
        """
        if title := needed_instead(program.language, assignment):
            raise InputError(f"The tests of {assignment.id} need {title}.")
        check = partial(self._check, second_look=second_look)
        evidence = with_allowances(check, program, assignment)
        if evidence.is_flawless and evidence.passed:
            return evidence
        _ensure_room()
        if not evidence.passed and reasons.TRANSIENT.isdisjoint(evidence.doubts):
            self._rule_out_our_fault(program.language, assignment.build)
        if evidence.passed < evidence.total:
            found = doubts.of_failing_code(program.listing, assignment)
            evidence = evidence.doubting(*found)
        is_ambiguous = self._may_be_the_wrong_file(program, assignment, evidence)
        return evidence.doubting(*[reasons.RIVALS] * is_ambiguous)

    def _may_be_the_wrong_file(
        self, program: Program, assignment: Assignment, evidence: Evidence
    ) -> bool:
        if len(program.files) == 1 or evidence.is_flawless:
            return False
        own = [f for f in lay_out(program, assignment) if f.is_source and not f.is_starter]
        # A broken draft stops the build, whatever the tests would have called.
        task = assignment if evidence.compiled else replace(assignment, tests=())
        return self._toolchain(program.language).has_rivals(own, task)

    def _check(self, program: Program, assignment: Assignment, *, second_look: bool) -> Evidence:
        toolchain = self._toolchain(program.language)
        files = lay_out(program, assignment)
        if suite := self._suite(toolchain, assignment.enclosing()):
            files = suite.stage(files)
            # It needs no `main`, and its build has no part in the run.
            assignment = replace(assignment, tests=())
        with workplace() as directory:
            try:
                with self._machine_lock.shared():
                    executable = toolchain.build(_not_empty(files), assignment, directory)
            except DoesNotCompile as failure:
                why = tuple(doubts.of_failed_build(failure.diagnostics, program.listing, toolchain))
                return Evidence(False, failure.diagnostics, (), why)
            if suite:
                return suite.take(files, assignment.enclosures, second_look=second_look)
            data = data_of(files, assignment)
            write_beside_source(data, files, directory)
            hand_over(directory)
            headers = [Datum(file.path, encode(file.text)) for file in files if not file.is_source]
            tester = ProgramTester(
                toolchain.sandbox,
                self._machine_lock,
                executable,
                directory,
                headers + data,
                assignment.run,
                reruns_cut_short=second_look,
            )
            tests = [each for each in assignment.tests if not isinstance(each, CommandTest)]
            attempts = tester.take(tests)
            results = tuple(each.result for each in attempts)
            found = set(tester.doubts)
            if second_look and reasons.STARVED not in found:
                found |= _second_look(tester, attempts, files, toolchain)
            return Evidence(True, (), results, tuple(sorted(found)))

    def _suite(self, toolchain: Toolchain, assignment: Assignment) -> Suite | None:
        match assignment.tests:
            case [CommandTest() as test]:
                with self._suites_lock:
                    if assignment not in self._suites:
                        suite = Suite(toolchain, self._machine_lock, assignment, test)
                        self._suites[assignment] = suite
                    return self._suites[assignment]
            case tests if CommandTest in map(type, tests):
                raise InputError(f"The test command of {assignment.id} must be its only test.")
        return None

    def _rule_out_our_fault(self, language: str, build: BuildSettings) -> None:
        """Before a student is blamed, see that a faultless program builds and runs."""
        if (trial := (language, *build.items())) in self._trusted:
            return
        sample = File(LANGUAGES[language].main_file, LANGUAGES[language].sample)
        task = Assignment("", "", (IoTest("", "", "ok\n"),), build=build)
        evidence = self._check(Program(language, (sample,)), task, second_look=False)
        if not evidence.passed:
            reasons = [d.message for d in evidence.diagnostics] or [evidence.results[0].status]
            raise ToolMissing(
                f"Even a faultless {title_of(language)} program fails here: {reasons[0]}",
                fix="Check the course's compiler flags, and that the compiler works.",
            )
        self._trusted.add(trial)

    def _toolchain(self, language: str) -> Toolchain:
        with self._lock:
            if language not in self._toolchains:
                _ensure_programs_can_start()
                _ensure_room()
                sandbox = self._chosen_sandbox or _sandbox()
                self._toolchains[language] = LANGUAGES[language].toolchain(sandbox, self._owned)
            return self._toolchains[language]


def _sandbox() -> Sandbox:
    if sandbox := find_sandbox():
        return sandbox
    reasons = "; ".join(f"{name}: {reason}" for name, reason in diagnose().items())
    raise ToolMissing(f"There is no sandbox to run programs in ({reasons}).")


def _second_look(
    tester: ProgramTester, attempts: Sequence[Attempt], files: Layout, toolchain: Toolchain
) -> set[str]:
    def again(chosen: Sequence[int], seed: int) -> list[TestResult]:
        reseeded = replace(tester, environment=dict.fromkeys(toolchain.seeds, str(seed)))
        return [each.result for each in reseeded.take([attempts[index].test for index in chosen])]

    results = [each.result for each in attempts]
    is_unsteady = varies(results, again, files, tester.cpu_seconds, toolchain)
    return {reasons.VARIES} if is_unsteady else excuses(tester, attempts)


def _not_empty(files: Layout) -> Layout:
    if not files:
        raise DoesNotCompile(Diagnostic("", 0, "it holds tests, but no program for them to test"))
    return files


def _ensure_room() -> None:
    """The temporary folder's faults would pass for a student's."""
    disk = os.statvfs(gettempdir())
    lacks_files = disk.f_files and disk.f_favail < _LEAST_FREE_FILES  # Some disks do not count.
    if disk.f_bavail * disk.f_frsize < _LEAST_FREE_BYTES or lacks_files:
        raise RunStopped(
            f"The disk that holds {gettempdir()} is full, or nearly.",
            fix=f"Free {_LEAST_FREE_BYTES >> 20} MB or set {_ELSEWHERE}",
        )


def _ensure_programs_can_start() -> None:
    if os.statvfs(gettempdir()).f_flag & os.ST_NOEXEC:
        raise RunStopped(
            f"No program can start in {gettempdir()}, since it is mounted noexec.",
            fix=f"Set {_ELSEWHERE}",
        )
