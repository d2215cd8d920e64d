"""Run the command on the reference solution, and then hold each submission to the same cases."""

import os
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace

from voirdire.core import reasons
from voirdire.core.assignment import Assignment, CommandTest
from voirdire.core.concurrency import ReadWriteLock
from voirdire.core.errors import InputError, RunStopped
from voirdire.core.program import Enclosures
from voirdire.sandbox import Job, Limit, hand_over
from voirdire.testing import doubts
from voirdire.testing.data import (
    Datum,
    data_of,
    is_inert,
    with_room_for,
    write_beside_source,
    write_data,
)
from voirdire.testing.evidence import KEPT_CHARACTERS, Evidence, TestResult, TestStatus
from voirdire.testing.excuses import excuse_in
from voirdire.testing.layout import Layout, Placed, lay_out, write_files
from voirdire.testing.steadiness import varies
from voirdire.testing.suite.report import SKIPPED, read_cases
from voirdire.testing.suite.staging import instructors_files, stage
from voirdire.testing.tester import STATUS_OVER_LIMIT
from voirdire.testing.toolchain import COMPILER_LIMITS, DoesNotCompile, Toolchain, workplace

_SLOW_CASES_ALLOWED = 10
_FRAMEWORK_MEMORY_MB = 256


@dataclass(frozen=True, slots=True)
class _Outcome:
    cases: dict[str, TestResult]
    output: str
    exceeded: Limit | None = None
    cpu_seconds: float = 0.0
    written: frozenset[str] = frozenset()
    """The names of the files that it left, apart from the data."""


class Suite:
    def __init__(
        self, toolchain: Toolchain, lock: ReadWriteLock, assignment: Assignment, test: CommandTest
    ) -> None:
        """Raises unless the reference solution passes: that fault is the course's."""
        if assignment.reference is None:
            raise InputError(f"The test command of {assignment.id} needs a reference solution.")
        self._machine_lock = lock
        self._toolchain = toolchain
        self._assignment = assignment
        self._test = test
        self._reference = lay_out(assignment.reference, assignment)
        staged = self.stage(self._reference)
        data = data_of(staged, assignment.enclosing(assignment.reference_enclosures))
        outcome = self._run(staged, data, COMPILER_LIMITS.cpu_seconds)
        if outcome.exceeded == "starved":
            raise RunStopped("The machine is too busy to run the tests.", fix="Try again later.")
        cases = [case for case in outcome.cases.values() if case.output != SKIPPED]
        failed = [case.name for case in cases if case.status != "passed"]
        if failed or not cases:
            problem = f"fails {failed[0]}" if failed else "gets no JUnit XML results"
            raise InputError(
                f"The reference solution of {assignment.id} {problem} in the sandbox.\n"
                + outcome.output[-1000:].strip(),
                fix="Check `command` and `results` under [tests], and the libraries under [build].",
            )
        self._names = sorted(case.name for case in cases)  # JUnit reports in no set order.
        self._written = outcome.written
        slow_cases = min(len(cases), _SLOW_CASES_ALLOWED) + 1
        self._cpu_seconds = 3 * outcome.cpu_seconds + slow_cases * assignment.run.cpu_seconds

    def stage(self, files: Layout) -> list[Placed]:
        return stage(files, self._reference, self._test)

    def take(self, staged: Layout, enclosures: Enclosures, *, second_look: bool) -> Evidence:
        data = self._data(staged, enclosures)
        outcome = self._run(staged, data, self._cpu_seconds)
        results = self._results(outcome)

        def again(indexes: Sequence[int], seed: int) -> list[TestResult]:
            repeated = self._results(self._run(staged, data, self._cpu_seconds, seed))
            return [repeated[index] for index in indexes]

        own, reference = ([file.text for file in files] for files in (staged, self._reference))
        none_ran = outcome.cases.keys().isdisjoint(self._names)
        signs = {
            reasons.SUITE_STOPPED: none_ran or "Cannot fork" in outcome.output,
            reasons.MEDDLING: doubts.meddles(own, reference),
            reasons.VARIES: second_look
            and not none_ran
            and varies(results, again, staged, outcome.cpu_seconds, self._toolchain),
        }
        said = [each.output for each in results if each.status != "passed"]
        return Evidence(True, (), tuple(results)).doubting(
            *doubts.of_failure("\n".join(said), outcome.exceeded),
            *filter(signs.get, signs),
            *filter(None, map(excuse_in, said)),
        )

    def _data(self, staged: Layout, enclosures: Enclosures) -> list[Datum]:
        """A student's files configure nothing, and stand for nothing that a program must write."""
        welcome = Enclosures(tuple(filter(is_inert, enclosures.data)))
        data = data_of(staged, self._assignment.enclosing(welcome))
        return [each for each in data if each.path.name not in self._written]

    def _results(self, outcome: _Outcome) -> list[TestResult]:
        status: TestStatus = STATUS_OVER_LIMIT[outcome.exceeded] if outcome.exceeded else "crashed"
        missing = TestResult("", status, outcome.output[-KEPT_CHARACTERS:])
        return [outcome.cases.get(name) or replace(missing, name=name) for name in self._names]

    def _run(
        self, staged: Layout, data: Sequence[Datum], cpu_seconds: float, seed: int = 0
    ) -> _Outcome:
        with self._machine_lock.shared(), workplace() as built_in, workplace() as directory:
            try:
                command = self._toolchain.command(
                    self._test, staged, self._reference, self._assignment, built_in
                )
            except DoesNotCompile as failure:
                return _Outcome({}, "\n".join(each.message for each in failure.diagnostics))
            write_files((*command.files, *instructors_files(self._test)), directory)
            write_data(data, directory)
            write_beside_source(data, staged, built_in)
            pattern = command.sealed_report or self._test.results
            there_before = set(directory.glob(pattern))
            hand_over(built_in)
            hand_over(directory)
            limits = replace(
                COMPILER_LIMITS,
                cpu_seconds=cpu_seconds,
                wall_seconds=3 * cpu_seconds,
                memory_mb=self._assignment.run.memory_mb + _FRAMEWORK_MEMORY_MB,
                disk_mb=32,
                output_mb=4,
            )
            readable = (built_in, *command.readable)
            seal = secrets.token_hex().encode() if command.sealed_report else b""
            environment = {**command.environment, **dict.fromkeys(self._toolchain.seeds, str(seed))}
            job = Job(command.argv, directory, readable, environment, with_room_for(data, limits))
            ran = self._toolchain.sandbox.run(job, seal)
            finished = not ran.exceeded and ran.stdout.endswith(seal)
            reports = sorted(set(directory.glob(pattern)) - there_before) if finished else []
            output = (ran.stdout.removesuffix(seal) + ran.stderr).decode(errors="replace")
            given = {each.path.name for each in data}
            written = frozenset(name for *_, names in os.walk(directory) for name in names) - given
            return _Outcome(read_cases(reports), output, ran.exceeded, ran.cpu_seconds, written)
