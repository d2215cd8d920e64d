"""Run one built program through its assignment's tests."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from voirdire.core.assignment import IoTest, RunSettings, Test
from voirdire.execution.comparison import compare_output, compare_value
from voirdire.execution.evidence import Status, TestResult
from voirdire.execution.layout import Placed, encode, write_files
from voirdire.execution.toolchain import Executable
from voirdire.execution.turns import Turns
from voirdire.sandbox import Completed, Job, Limit, Limits, Sandbox, hand_over, scratch_directory

_KEPT_CHARACTERS = 4096
_TIMEOUTS_AT_FULL_LENGTH = 3
_STATUS_OVER_LIMIT: dict[Limit, Status] = {
    "cpu": "timeout",
    "wall": "timeout",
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

    def take(self, test: Test) -> TestResult:
        with self.turns.shared():
            ran = self._run(test)
        # Once a program has timed out on a quiet machine, only waiting can still be our fault.
        doubtful = ran.exceeded == "wall" and self._timeouts < _TIMEOUTS_AT_FULL_LENGTH
        if doubtful or (ran.exceeded == "cpu" and not self._timeouts):
            with self.turns.alone():
                ran = self._run(test)
        output = ran.stdout.decode(errors="replace")
        status = self._failure(ran) or self._compare(output, test)
        if status == "timeout":
            self._timeouts += 1
        else:
            self._slowest_finish = max(self._slowest_finish, ran.cpu_seconds)
        return TestResult(test.name, status, output[:_KEPT_CHARACTERS])

    def _run(self, test: Test) -> Completed:
        with scratch_directory() as directory:
            write_files(self.data_files, directory)
            hand_over(directory)
            job = Job(
                self.executable.argv(test),
                directory,
                (self.built_in, *self.executable.readable),
                self.executable.environment,
                self._limits(),
            )
            return self.sandbox.run(job, encode(test.stdin) if isinstance(test, IoTest) else b"")

    def _limits(self) -> Limits:
        cpu = self.settings.cpu_seconds
        if self._timeouts >= _TIMEOUTS_AT_FULL_LENGTH:
            # It probably loops. A test that it can finish will take about as long as the others.
            cpu = min(cpu, max(cpu / 8, 3 * self._slowest_finish))
        memory_mb = self.settings.memory_mb + self.executable.runtime_memory_mb
        return Limits(cpu_seconds=cpu, wall_seconds=3 * cpu + 0.5, memory_mb=memory_mb)

    def _failure(self, ran: Completed) -> Status | None:
        def ended_with(message: bytes | None) -> bool:
            return ran.returncode != 0 and message is not None and message in ran.stderr

        if ran.exceeded:
            return _STATUS_OVER_LIMIT[ran.exceeded]
        if ended_with(self.executable.out_of_memory):
            return "memory"
        if ran.returncode < 0 or ended_with(self.executable.uncaught_exception):
            return "crashed"
        return None

    def _compare(self, output: str, test: Test) -> Status:
        if isinstance(test, IoTest):
            return compare_output(output, test.stdout, self.settings)
        return compare_value(output, test, self.settings) if output else "crashed"
