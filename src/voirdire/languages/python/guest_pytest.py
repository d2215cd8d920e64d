"""Runs in the sandbox: `guest_pytest.py SECONDS_A_CASE ARGUMENT...`.

The seal on standard input is printed once pytest has written its report, and then nothing else
runs. So a program that writes a report and exits, or waits to alter one, is not believed.
"""

import os
import signal
import sys
from contextlib import suppress

import pytest


class OutOfTime(BaseException):
    __module__ = "builtins"  # So that the report gives the bare name.


class Timer:
    """A plugin that lets a loop cost one case rather than all."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        signal.signal(signal.SIGPROF, self._expire)

    def pytest_runtest_setup(self) -> None:
        signal.setitimer(signal.ITIMER_PROF, self._seconds)

    pytest_runtest_call = pytest_runtest_setup

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self) -> None:
        signal.setitimer(signal.ITIMER_PROF, 0)

    def _expire(self, *_: object) -> None:
        raise OutOfTime("the case passed its limit on CPU time")


def main(seconds: str, *arguments: str) -> None:
    seal = sys.stdin.buffer.read()
    sys.path.append(os.environ["HOME"])
    status = pytest.main(list(arguments), plugins=[Timer(float(seconds))])
    with suppress(ValueError):  # The program closed it.
        sys.stdout.flush()
    os.write(1, seal)
    os._exit(status)


if __name__ == "__main__":
    main(*sys.argv[1:])
