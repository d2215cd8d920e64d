"""Whether a program's results change from run to run. The likelier that is, the more it is run."""

import math
import re
import time
from collections.abc import Callable, Sequence

from voirdire.languages import signs
from voirdire.testing.evidence import TestResult
from voirdire.testing.layout import Layout
from voirdire.testing.toolchain import Toolchain

_CHANCE = (
    r"rand\w*\s*\(|\brandom\b|Random|shuffle|\b(?:time\w*|clock\w*|now|fork|getpid)\s*\("
    r"|[tT]hread|parallel|Executor"
)
_SEEDED_BY_CLOCK = r"(?:srand\w*|seed)\s*[({][^;\n]*\btime\s*\("
_ADDRESS = re.compile(r"0x[0-9a-f]+|@[0-9a-f]+")

_RUNS_WHEN_SUSPECT = 48
_ROUNDS_WHEN_SUSPECT = 5
_RUNS_OF_UNCHECKED_MEMORY = 24
_FAILURES_REPEATED = 3
_CPU_SECONDS = 4.0
"""For all rounds after the first."""
_PATIENCE_SECONDS = 2.0
"""For the rounds beyond `_ROUNDS_WHEN_SUSPECT`, since a program may sleep."""

Again = Callable[[Sequence[int], int], Sequence[TestResult]]
"""Runs the tests with these indexes once more, with this seed for the runtime."""


def varies(
    results: Sequence[TestResult], again: Again, files: Layout, seconds: float, toolchain: Toolchain
) -> bool:
    """`seconds` is the CPU time that one round takes. Time-outs have doubts of their own."""
    code = "\n".join(file.text for file in files)
    finished = [index for index, each in enumerate(results) if each.status != "timeout"]
    failed = [index for index in finished if results[index].status != "passed"]
    if not finished:
        return False
    affordable = 1 + int(_CPU_SECONDS / max(seconds, 1e-3))
    thorough = min(max(_RUNS_WHEN_SUSPECT // len(finished), _ROUNDS_WHEN_SUSPECT), affordable)
    if signs("chance", _CHANCE).search(signs("not_chance").sub("", code)):
        chosen, rounds = finished, thorough
    elif toolchain.checks_memory:
        chosen, rounds = failed[:_FAILURES_REPEATED], int(bool(failed))
    else:  # It may read memory that it never set.
        wanted = math.ceil(_RUNS_OF_UNCHECKED_MEMORY / len(finished)) if failed else 1
        chosen, rounds = finished, min(wanted, affordable)
    ticks = _ROUNDS_WHEN_SUSPECT if signs("seeded_by_clock", _SEEDED_BY_CLOCK).search(code) else 0
    done, deadline = 0, time.monotonic() + _PATIENCE_SECONDS
    while done < rounds and (done < _ROUNDS_WHEN_SUSPECT or time.monotonic() < deadline):
        if done < ticks:
            time.sleep(1.01 - time.time() % 1)
        repeats = zip(chosen, again(chosen, done + 1), strict=True)
        pairs = [(results[index], now) for index, now in repeats if now.status != "timeout"]
        if any((first.status == "passed") != (now.status == "passed") for first, now in pairs):
            return True
        if any(_gist(first) != _gist(now) for first, now in pairs):
            chosen, rounds = finished, max(rounds, thorough)
        done += 1
    return False


def _gist(result: TestResult) -> tuple[str, str]:
    return result.status, _ADDRESS.sub("", result.output)
