"""Run one built program through its assignment's tests."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat
from pathlib import Path

from voirdire.core.assignment import IoTest, RunSettings, SingleTest
from voirdire.execution import doubts
from voirdire.execution.batch import finished_tests
from voirdire.execution.comparison import compare_output, compare_value
from voirdire.execution.evidence import KEPT_CHARACTERS, Evidence, Status, TestResult
from voirdire.execution.layout import Placed, standard_input, write_files
from voirdire.execution.toolchain import Executable
from voirdire.execution.turns import Turns
from voirdire.sandbox import Completed, Job, Limit, Limits, Sandbox, hand_over, scratch_directory

_TIMEOUTS_AT_FULL_LENGTH = 3
_SHORT_SHARE = 1 / 8
"""Of a test's time: for a batch, and for a program that keeps timing out."""
STATUS_OVER_LIMIT: dict[Limit, Status] = {
    "cpu": "timeout",
    "wall": "timeout",
    "starved": "timeout",
    "memory": "memory",
    "processes": "crashed",
    "disk": "output_limit",
    "output": "output_limit",
}


@dataclass
class Examination:
    sandbox: Sandbox
    turns: Turns
    executable: Executable
    built_in: Path
    data_files: Sequence[Placed]
    settings: RunSettings
    _timeouts: int = 0
    _slowest_finish: float = 0.0
    _was_cut_short: bool = False
    _doubts: set[str] = field(default_factory=set)

    def take(self, tests: Sequence[SingleTest]) -> Evidence:
        runs = chain(self._run_batch(tests), repeat(None))
        results = tuple(
            self._result(test, ran or self._run_fairly(test))
            for test, ran in zip(tests, runs, strict=False)
        )
        if self._was_cut_short and any(result.status == "passed" for result in results):
            self._doubts.add(doubts.CUT_SHORT)
        return Evidence(True, results=results, doubts=tuple(sorted(self._doubts)))

    def _run_batch(self, tests: Sequence[SingleTest]) -> list[Completed]:
        """The first tests, as many as end well within one test's limits."""
        if not self.executable.batch or self.data_files or len(tests) < 2:
            return []
        with self.turns.shared():
            job = self._start(
                *self.executable.batch(tests), self.settings.cpu_seconds * _SHORT_SHARE
            )
        return list(finished_tests(job))

    def _run_fairly(self, test: SingleTest) -> Completed:
        with self.turns.shared():
            ran = self._run(test)
        # Once a program has timed out on a quiet machine, only waiting can still be our fault.
        doubtful = ran.exceeded == "wall" and self._timeouts < _TIMEOUTS_AT_FULL_LENGTH
        if doubtful or (ran.exceeded == "cpu" and not self._timeouts):
            with self.turns.alone():
                ran = self._run(test)
        return ran

    def _result(self, test: SingleTest, ran: Completed) -> TestResult:
        output = ran.stdout.decode(errors="replace")
        status = self._failure(ran) or self._compare(output, test)
        if status == "crashed" and doubts.lacks_module(ran.stderr.decode(errors="replace")):
            self._doubts.add(doubts.UNAVAILABLE)
        if status == "crashed" and not isinstance(test, IoTest) and b"EOFError" in ran.stderr:
            self._doubts.add(doubts.ASKS_AT_IMPORT)
        if status == "timeout":
            self._was_cut_short |= self._cpu_seconds() < self.settings.cpu_seconds
            self._timeouts += 1
        else:
            self._slowest_finish = max(self._slowest_finish, ran.cpu_seconds)
        return TestResult(test.name, status, output[:KEPT_CHARACTERS])

    def _run(self, test: SingleTest) -> Completed:
        return self._start(self.executable.argv(test), standard_input(test), self._cpu_seconds())

    def _start(self, argv: tuple[str, ...], stdin: bytes, cpu: float) -> Completed:
        executable = self.executable
        memory_mb = self.settings.memory_mb + executable.runtime_memory_mb
        limits = Limits(cpu_seconds=cpu, wall_seconds=3 * cpu + 0.5, memory_mb=memory_mb)
        with scratch_directory() as directory:
            if self.data_files:
                write_files(self.data_files, directory)
                hand_over(directory)
            readable = (self.built_in, *executable.readable)
            job = Job(argv, directory, readable, executable.environment, limits)
            return self.sandbox.run(job, stdin)

    def _cpu_seconds(self) -> float:
        cpu = self.settings.cpu_seconds
        if self._timeouts < _TIMEOUTS_AT_FULL_LENGTH:
            return cpu
        # It probably loops. A test that it can finish will take about as long as the others.
        return min(cpu, max(cpu * _SHORT_SHARE, 3 * self._slowest_finish))

    def _failure(self, ran: Completed) -> Status | None:
        def ended_with(message: bytes | None) -> bool:
            return ran.returncode != 0 and message is not None and message in ran.stderr

        if ran.exceeded:
            return STATUS_OVER_LIMIT[ran.exceeded]
        if ended_with(self.executable.out_of_memory):
            return "memory"
        if ran.returncode < 0 or ended_with(self.executable.uncaught_exception):
            return "crashed"
        return None

    def _compare(self, output: str, test: SingleTest) -> Status:
        if isinstance(test, IoTest):
            return compare_output(output, test.stdout, self.settings)
        return compare_value(output, test, self.settings) if output else "crashed"
