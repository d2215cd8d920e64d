"""Progress on standard error: a bar in a terminal, and an occasional line in a log."""

import time
from typing import Self

from rich import progress

from voirdire.models import prices
from voirdire.render.terminal import console, plain

_SECONDS_BETWEEN_LOG_LINES = 20
_NOTES_AT_ONCE = 8
_SECONDS_PER_NOTE = 2


class ProgressBar:
    def __init__(self) -> None:
        self._console = console(stderr=True)
        self._bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            progress.TimeRemainingColumn(),
            progress.TextColumn("{task.fields[cost]}"),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            refresh_per_second=4,
            disable=not self._console.is_terminal,
        )
        self._task = self._bar.add_task("Starting", total=None, cost="")
        self._started = self._logged = time.monotonic()
        self._notes = 0

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def begin(self, activity: str, total: int) -> None:
        cost = self._bar.tasks[0].fields["cost"]
        self._bar.reset(self._task, description=activity, total=total, cost=cost)

    def advance(self, steps: int = 1) -> None:
        self._bar.advance(self._task, steps)
        if self._bar.disable and time.monotonic() > self._logged + _SECONDS_BETWEEN_LOG_LINES:
            self._logged = time.monotonic()
            task = self._bar.tasks[0]
            done = f"{task.completed:,.0f} of {task.total:,.0f}"
            self._console.print(f"{task.description}: {done} {task.fields['cost']}")

    def spent(self, dollars: float) -> None:
        self._bar.update(self._task, cost=prices.dollars(dollars))

    def note(self, message: str) -> None:
        """Thinned out, since a struggling server causes hundreds of retries a second."""
        if self._notes < _NOTES_AT_ONCE + (time.monotonic() - self._started) / _SECONDS_PER_NOTE:
            self._notes += 1
            self._console.print(plain(message, "yellow"))
