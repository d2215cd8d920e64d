"""Run one built program through its assignment's tests."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, repeat
from pathlib import Path

from voirdire.core import reasons
from voirdire.core.assignment import IoTest, RunSettings, SingleTest
from voirdire.core.concurrency import ReadWriteLock
from voirdire.languages import signs
from voirdire.sandbox import Completed, Job, Limit, Limits, Sandbox, hand_over, scratch_directory
from voirdire.sandbox.job import MB
from voirdire.testing import doubts
from voirdire.testing.comparison import compare_output, compare_value
from voirdire.testing.data import Datum, with_room_for, write_data
from voirdire.testing.evidence import KEPT_CHARACTERS, TestResult, TestStatus
from voirdire.testing.layout import standard_input
from voirdire.testing.toolchain import Executable, Invocation

_TIMEOUTS_AT_FULL_LENGTH = 3
_SHORT_SHARE = 1 / 8
"""Of a test's time: for a batch, and for a program that keeps timing out."""
_MOST_SECONDS_GRANTED = 60
"""For all the tests of one program that are run again at full length."""
_GRACE = 1.5
"""A test runs to this multiple of its limit, since a busy machine inflates CPU time too."""
_MOST_BYTES_A_CHARACTER = 4
STATUS_OVER_LIMIT: dict[Limit, TestStatus] = {
    "cpu": "timeout",
    "wall": "timeout",
    "starved": "timeout",
    "memory": "memory",
    "processes": "crashed",
    "disk": "output_limit",
    "output": "output_limit",
}
_HEADING = re.compile(rb"(-?\d{1,3}) (\d{1,9}) (\d{1,9})\n")


@dataclass(frozen=True, slots=True)
class Attempt:
    test: SingleTest
    status: TestStatus
    output: str
    errors: str = ""
    exceeded: Limit | None = None

    @property
    def result(self) -> TestResult:
        return TestResult(self.test.name, self.status, self.output[:KEPT_CHARACTERS])


@dataclass
class ProgramTester:
    sandbox: Sandbox
    machine_lock: ReadWriteLock
    executable: Executable
    built_in: Path
    data: Sequence[Datum]
    settings: RunSettings
    reruns_cut_short: bool
    environment: Mapping[str, str] = field(default_factory=dict)
    """Changes to the executable's."""
    doubts: set[str] = field(default_factory=set)
    """What the machine and the limits may have done to the results so far."""
    cpu_seconds: float = 0.0
    """Of the tests that finished."""
    _timeouts: int = 0
    _slowest_finish: float = 0.0
    _cut_short: set[SingleTest] = field(default_factory=set)
    _seconds_granted: float = 0.0

    def take(self, tests: Sequence[SingleTest]) -> list[Attempt]:
        runs = chain(self._run_batch(tests), repeat(None))
        attempts = [self._attempt(test, ran) for test, ran in zip(tests, runs, strict=False)]
        if any(each.status == "passed" for each in attempts):
            return list(map(self._at_full_length, attempts))
        return attempts

    def _at_full_length(self, attempt: Attempt) -> Attempt:
        """The program does not simply loop, so the shortened limit may have cost it a test."""
        if attempt.test not in self._cut_short:
            return attempt
        self._cut_short.discard(attempt.test)
        self._seconds_granted += self.settings.cpu_seconds
        has_time = self.reruns_cut_short and self._seconds_granted <= _MOST_SECONDS_GRANTED
        if attempt.exceeded != "cpu" or not has_time:
            self.doubts.add(reasons.CUT_SHORT)
            return attempt
        with self.machine_lock.shared():
            ran = self._run(attempt.test, self.settings.cpu_seconds)
        return self._attempt(attempt.test, ran)

    def at_keyboard(self, test: IoTest) -> Attempt:
        """With its input typed a line at a time. It may be left waiting for more."""
        cpu = self._short_seconds() + self.executable.runtime_seconds
        with self.machine_lock.shared():
            ran = self._run(test, cpu, typed=True)
        if ran.exceeded == "wall":
            ran = replace(ran, returncode=0, exceeded=None)
        return self._judge(test, ran)

    def _run_batch(self, tests: Sequence[SingleTest]) -> list[Completed]:
        """The first tests, as many as end well within one test's limits."""
        if not self.executable.batch or self.data or len(tests) < 2:
            return []
        with self.machine_lock.shared():
            cpu = self.settings.cpu_seconds * _SHORT_SHARE
            job = self._start(self.executable.batch(tests), cpu, tests)
        return list(finished_tests(job))

    def _attempt(self, test: SingleTest, batched: Completed | None) -> Attempt:
        if reasons.STARVED in self.doubts:  # The rest would take as long, and show as little.
            return Attempt(test, "timeout", "")
        is_patient = self._timeouts < _TIMEOUTS_AT_FULL_LENGTH
        ran = batched or (self._run_fairly(test) if is_patient else self._run_briefly(test))
        attempt = self._judge(test, ran)
        if attempt.status != "passed":
            self.doubts.update(doubts.of_failure(attempt.errors, ran.exceeded))
        if attempt.status == "crashed" and not isinstance(test, IoTest):
            reads = signs("end_of_input").search(attempt.errors)
            self.doubts.update([reasons.ASKS_AT_IMPORT] * bool(reads))
        if attempt.status == "timeout":
            self._timeouts += _TIMEOUTS_AT_FULL_LENGTH if ran.exceeded == "wall" else 1
        else:
            self._slowest_finish = max(self._slowest_finish, ran.cpu_seconds)
            self.cpu_seconds += 0 if batched else ran.cpu_seconds
        return attempt

    def _run_fairly(self, test: SingleTest) -> Completed:
        limit = self.settings.cpu_seconds
        for held in (self.machine_lock.shared, self.machine_lock.alone):
            with held():
                ran = self._run(test, limit * _GRACE)
            if ran.exceeded or ran.cpu_seconds <= limit:
                return ran
            if self._judge(test, ran).status != "passed":
                break
            if reasons.NEAR_THE_LIMIT in self.doubts:
                break
        else:
            self.doubts.add(reasons.NEAR_THE_LIMIT)
        return replace(ran, exceeded="cpu")

    def _run_briefly(self, test: SingleTest) -> Completed:
        with self.machine_lock.shared():
            ran = self._run(test, cpu := self._short_seconds())
        if ran.exceeded in ("cpu", "wall") and cpu < self.settings.cpu_seconds:
            self._cut_short.add(test)
        return ran

    def _short_seconds(self) -> float:
        """A test that it can finish will take about as long as the others."""
        cpu = self.settings.cpu_seconds
        return min(cpu, max(cpu * _SHORT_SHARE, 3 * self._slowest_finish))

    def _run(self, test: SingleTest, cpu: float, typed: bool = False) -> Completed:
        return self._start((self.executable.argv(test), standard_input(test)), cpu, [test], typed)

    def _start(
        self, invocation: Invocation, cpu: float, tests: Sequence[SingleTest], typed: bool = False
    ) -> Completed:
        (argv, stdin), executable = invocation, self.executable
        longest = max(len(t.stdout if isinstance(t, IoTest) else t.expected) for t in tests)
        limits = Limits(
            cpu_seconds=cpu,
            wall_seconds=3 * min(cpu, self.settings.cpu_seconds) + 0.5,
            memory_mb=self.settings.memory_mb + executable.runtime_memory_mb,
            output_mb=Limits().output_mb + _MOST_BYTES_A_CHARACTER * longest // MB,
        )
        with scratch_directory() as directory:
            if self.data:
                write_data(self.data, directory)
                hand_over(directory)
            readable = (self.built_in, *executable.readable)
            limits = with_room_for(self.data, limits)
            environment = {**executable.environment, **self.environment}
            job = Job(argv, directory, readable, environment, limits, at_keyboard=typed)
            return self.sandbox.run(job, stdin)

    def _judge(self, test: SingleTest, ran: Completed) -> Attempt:
        output = ran.stdout.decode(errors="replace")
        errors = ran.stderr[-KEPT_CHARACTERS:].decode(errors="replace")
        return Attempt(test, self._status(test, ran, output), output, errors, ran.exceeded)

    def _status(self, test: SingleTest, ran: Completed, output: str) -> TestStatus:
        def ended_with(message: bytes | None) -> bool:
            return ran.returncode != 0 and message is not None and message in ran.stderr

        if ran.exceeded:
            return STATUS_OVER_LIMIT[ran.exceeded]
        if ended_with(self.executable.out_of_memory):
            return "memory"
        if ran.returncode < 0 or ended_with(self.executable.uncaught_exception):
            return "crashed"
        if isinstance(test, IoTest):
            return compare_output(output, test.stdout, self.settings)
        return compare_value(output, test, self.settings) if output else "crashed"


def finished_tests(job: Completed) -> Iterator[Completed]:
    """As far as a batch got. Each is charged with the time that they all took.

    Each had a process and an empty directory of its own, and has a report: a line with the return
    code and the lengths of the two streams, and then the streams. A program could forge these, but
    without the expected output that gains it nothing.
    """
    position = 0
    while heading := _HEADING.match(job.stdout, position):
        returncode, out, errors = map(int, heading.groups())
        middle = heading.end() + out
        # A signal may be the kernel enforcing the job's limits, which are not the test's.
        if (position := middle + errors) > len(job.stdout) or returncode < 0:
            return
        streams = job.stdout[heading.end() : middle], job.stdout[middle:position]
        yield Completed(returncode, None, job.cpu_seconds, *streams)
