"""Run the command on the reference solution, and then hold each submission to the same cases."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace

from voirdire.core.assignment import Assignment, CommandTest
from voirdire.core.errors import InputError
from voirdire.execution import doubts
from voirdire.execution.evidence import KEPT_CHARACTERS, Evidence, Status, TestResult
from voirdire.execution.examination import STATUS_OVER_LIMIT
from voirdire.execution.layout import Placed, lay_out, write_files
from voirdire.execution.suite.report import SKIPPED, read_cases
from voirdire.execution.suite.staging import instructors_files, stage
from voirdire.execution.toolchain import COMPILER_LIMITS, DoesNotCompile, Toolchain, workplace
from voirdire.execution.turns import Turns
from voirdire.sandbox import Job, Limit, Sandbox, hand_over

_SLOW_CASES_ALLOWED = 10
_FRAMEWORK_MEMORY_MB = 256


@dataclass(frozen=True, slots=True)
class _Outcome:
    cases: dict[str, TestResult]
    output: str
    exceeded: Limit | None = None
    cpu_seconds: float = 0.0


class Suite:
    def __init__(
        self,
        sandbox: Sandbox,
        turns: Turns,
        toolchain: Toolchain,
        assignment: Assignment,
        test: CommandTest,
    ) -> None:
        """Raises unless the reference solution passes: that fault is the course's."""
        if assignment.reference is None:
            raise InputError(f"The test command of {assignment.id} needs a reference solution.")
        self._sandbox = sandbox
        self._turns = turns
        self._toolchain = toolchain
        self._assignment = assignment
        self._test = test
        self._reference = lay_out(assignment.reference, assignment)
        with turns.shared():
            outcome = self._run(self.stage(self._reference), COMPILER_LIMITS.cpu_seconds)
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
        slow_cases = min(len(cases), _SLOW_CASES_ALLOWED) + 1
        self._cpu_seconds = 3 * outcome.cpu_seconds + slow_cases * assignment.run.cpu_seconds

    def stage(self, files: Sequence[Placed]) -> list[Placed]:
        return stage(files, self._reference, self._test)

    def take(self, staged: Sequence[Placed]) -> Evidence:
        with self._turns.shared():
            outcome = self._run(staged, self._cpu_seconds)
        if outcome.exceeded == "wall":  # A busy machine may be the cause.
            with self._turns.alone():
                outcome = self._run(staged, self._cpu_seconds)
        status: Status = STATUS_OVER_LIMIT[outcome.exceeded] if outcome.exceeded else "crashed"
        missing = TestResult("", status, outcome.output[-KEPT_CHARACTERS:])
        results = [outcome.cases.get(name) or replace(missing, name=name) for name in self._names]
        own, reference = ([file.text for file in files] for files in (staged, self._reference))
        none_ran = outcome.cases.keys().isdisjoint(self._names)
        signs = {
            doubts.UNAVAILABLE: any(doubts.lacks_module(result.output) for result in results),
            doubts.SUITE_STOPPED: none_ran or "Cannot fork" in outcome.output,
            doubts.MEDDLING: doubts.meddles(own, reference),
        }
        return Evidence(True, (), tuple(results), tuple(filter(signs.get, signs)))

    def _run(self, staged: Sequence[Placed], cpu_seconds: float) -> _Outcome:
        tests = instructors_files(self._test)
        with workplace() as built_in, workplace() as directory:
            try:
                command = self._toolchain.command(
                    self._test, staged, self._reference, self._assignment, built_in
                )
            except DoesNotCompile as failure:
                return _Outcome({}, "\n".join(each.message for each in failure.diagnostics))
            write_files((*command.files, *tests), directory)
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
            job = Job(command.argv, directory, readable, command.environment, limits)
            ran = self._sandbox.run(job, seal)
            finished = not ran.exceeded and ran.stdout.endswith(seal)
            reports = sorted(set(directory.glob(pattern)) - there_before) if finished else []
            output = (ran.stdout.removesuffix(seal) + ran.stderr).decode(errors="replace")
            return _Outcome(read_cases(reports), output, ran.exceeded, ran.cpu_seconds)
