"""The one way in: compile and test programs of any language."""

import shutil
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from tempfile import gettempdir
from types import MappingProxyType
from typing import ClassVar, Self

from voirdire.core.assignment import Assignment, BuildSettings, CommandTest, IoTest
from voirdire.core.concurrency import cores
from voirdire.core.errors import InputError, RunStopped, ToolMissing
from voirdire.core.program import LANGUAGE_TITLES, File, Language, Program
from voirdire.execution import doubts
from voirdire.execution.evidence import Diagnostic, Evidence
from voirdire.execution.examination import Examination
from voirdire.execution.java.toolchain import Java
from voirdire.execution.layout import Placed, lay_out
from voirdire.execution.native.toolchain import C, Cpp
from voirdire.execution.python.toolchain import Python
from voirdire.execution.suite.suite import Suite
from voirdire.execution.toolchain import DoesNotCompile, Toolchain, workplace
from voirdire.execution.turns import Turns
from voirdire.sandbox import Sandbox, diagnose, find_sandbox, hand_over

_TOOLCHAINS: dict[Language, type[Toolchain]] = {"python": Python, "c": C, "cpp": Cpp, "java": Java}
_LEAST_FREE_BYTES = 16 << 20


class Runner:
    """Safe to share between threads. Starts nothing until asked; use it in a `with` block."""

    is_local: ClassVar[bool] = True

    def __init__(self, sandbox: Sandbox | None = None) -> None:
        self.slots = cores()
        """How many programs it can work on at once."""
        self._chosen_sandbox = sandbox
        self._toolchains: dict[Language, Toolchain] = {}
        self._trusted: set[tuple[Language, BuildSettings]] = set()
        self._suites: dict[Assignment, Suite] = {}
        self._suites_lock = threading.Lock()
        self._owned = ExitStack()
        self._lock = threading.Lock()
        self._turns = Turns()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._toolchains.clear()
        self._suites.clear()
        self._owned.close()

    def missing(self, language: Language) -> str | None:
        """Why this language cannot be compiled here, or None if it can."""
        try:
            self._toolchain(language)
        except ToolMissing as error:
            return error.message
        return None

    def fingerprint(
        self,
        program: Program,
        assignment: Assignment,
        restored: Mapping[str, str] = MappingProxyType({}),
    ) -> str | None:
        """A digest of the compiler's output, or None if the program does not compile.

        Equal digests mean equal behaviour, reflection aside; unequal ones prove nothing.
        `restored` maps each changed name to the one that it replaced. Nothing is linked.
        """
        toolchain = self._toolchain(program.language)
        files = lay_out(program, assignment)
        with self._turns.shared(), suppress(DoesNotCompile):
            return toolchain.fingerprint(files, assignment, restored)
        _ensure_room()
        self._rule_out_our_fault(program.language, assignment.build)
        return None

    def check(self, program: Program, assignment: Assignment) -> Evidence:
        """Build the program and run all the assignment's tests."""
        if assignment.language and assignment.language != program.language:
            title = LANGUAGE_TITLES[assignment.language]
            raise InputError(f"The tests of {assignment.id} need {title}.")
        evidence = self._check(program, assignment)
        if not evidence.passed:
            self._rule_out_our_fault(program.language, assignment.build)
        if self._may_be_the_wrong_file(program, assignment, evidence):
            return replace(evidence, doubts=(*evidence.doubts, doubts.RIVALS))
        return evidence

    def _may_be_the_wrong_file(
        self, program: Program, assignment: Assignment, evidence: Evidence
    ) -> bool:
        if len(program.files) == 1 or (evidence.compiled and evidence.passed == evidence.total):
            return False
        own = [f for f in lay_out(program, assignment) if f.is_source and not f.is_starter]
        # A broken draft stops the build, whatever the tests would have called.
        task = assignment if evidence.compiled else replace(assignment, tests=())
        return self._toolchain(program.language).has_rivals(own, task)

    def _check(self, program: Program, assignment: Assignment) -> Evidence:
        toolchain = self._toolchain(program.language)
        files = lay_out(program, assignment)
        if suite := self._suite(program.language, assignment):
            files = suite.stage(files)
            # It needs no `main`, and its build has no part in the run.
            assignment = replace(assignment, tests=())
        with workplace() as directory:
            try:
                with self._turns.shared():
                    executable = toolchain.build(_not_empty(files), assignment, directory)
            except DoesNotCompile as failure:
                _ensure_room()
                lacks = doubts.lacks_library(failure.diagnostics, program.files)
                return Evidence(False, failure.diagnostics, (), (doubts.UNAVAILABLE,) * lacks)
            if suite:
                return suite.take(files)
            hand_over(directory)
            data_files = [file for file in files if not file.is_source]
            examination = Examination(
                self._sandbox(), self._turns, executable, directory, data_files, assignment.run
            )
            return examination.take([t for t in assignment.tests if not isinstance(t, CommandTest)])

    def _suite(self, language: Language, assignment: Assignment) -> Suite | None:
        match assignment.tests:
            case [CommandTest() as test]:
                with self._suites_lock:
                    if assignment not in self._suites:
                        self._suites[assignment] = Suite(
                            self._sandbox(),
                            self._turns,
                            self._toolchain(language),
                            assignment,
                            test,
                        )
                    return self._suites[assignment]
            case tests if CommandTest in map(type, tests):
                raise InputError(f"The test command of {assignment.id} must be its only test.")
        return None

    def _rule_out_our_fault(self, language: Language, build: BuildSettings) -> None:
        """Before a student is blamed, see that a faultless program builds and runs."""
        if (language, build) in self._trusted:
            return
        program = Program(language, (File("Main", _TOOLCHAINS[language].empty_program),))
        evidence = self._check(program, Assignment("", "", (IoTest("", "", ""),), build=build))
        if not evidence.passed:
            reasons = [d.message for d in evidence.diagnostics] or [evidence.results[0].status]
            raise ToolMissing(
                f"Even an empty {LANGUAGE_TITLES[language]} program fails here: {reasons[0]}",
                fix="Check the course's compiler flags, and that the compiler works.",
            )
        self._trusted.add((language, build))

    def _toolchain(self, language: Language) -> Toolchain:
        with self._lock:
            if language not in self._toolchains:
                self._toolchains[language] = _TOOLCHAINS[language](self._sandbox(), self._owned)
            return self._toolchains[language]

    def _sandbox(self) -> Sandbox:
        if sandbox := self._chosen_sandbox or find_sandbox():
            return sandbox
        reasons = "; ".join(f"{name}: {reason}" for name, reason in diagnose().items())
        raise ToolMissing(f"There is no sandbox to run programs in ({reasons}).")


def _not_empty(files: Sequence[Placed]) -> Sequence[Placed]:
    if not files:
        raise DoesNotCompile(Diagnostic("", 0, "it holds tests, but no program for them to test"))
    return files


def _ensure_room() -> None:
    if shutil.disk_usage(gettempdir()).free < _LEAST_FREE_BYTES:
        raise RunStopped(f"The disk that holds {gettempdir()} is full.")
