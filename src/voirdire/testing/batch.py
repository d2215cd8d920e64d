"""Many quick tests in one job, for a runtime whose start costs more than they do.

Each test still has a process and an empty directory of its own. The job writes a report for each:
a line with the return code and the lengths of the two streams, and then the streams. A program
could forge these, but without the expected output that gains it nothing.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from voirdire.sandbox import Completed

_HEADING = re.compile(rb"(-?\d{1,3}) (\d{1,9}) (\d{1,9})\n")


class Batch(NamedTuple):
    argv: tuple[str, ...]
    stdin: bytes


def finished_tests(job: Completed) -> Iterator[Completed]:
    """As far as the job got. Each is charged with the time that they all took."""
    position = 0
    while heading := _HEADING.match(job.stdout, position):
        returncode, out, errors = map(int, heading.groups())
        middle = heading.end() + out
        # A signal may be the kernel enforcing the job's limits, which are not the test's.
        if (position := middle + errors) > len(job.stdout) or returncode < 0:
            return
        streams = job.stdout[heading.end() : middle], job.stdout[middle:position]
        yield Completed(returncode, None, job.cpu_seconds, *streams)
