"""Wait for a job, and hold it to its limits."""

import os
import select
import socket
import time

from voirdire.sandbox import descriptors
from voirdire.sandbox.job import MB, Job, Limit
from voirdire.sandbox.policy import Confined
from voirdire.sandbox.streams import Errors, Keyboard
from voirdire.sandbox.usage import (
    descendants,
    exceeded_by_processes,
    exceeded_by_writing,
    wants_to_run,
)

_SHORTEST_PAUSE = 0.04
_TYPING_PAUSE = 0.005
_LAST_READ_SECONDS = 0.1
_SLOWEST_SHARE = 1 / 50
"""Of a core. With less, a job is given up as starved."""


def watch(
    job: Job, process: Confined, owner: socket.socket, errors: Errors, keyboard: Keyboard | None
) -> Limit | None:
    """Returns when the job ends, passes a limit or loses its owner."""
    limits = job.limits
    streams = {each.descriptor: each for each in (errors, keyboard) if each}
    pause = _TYPING_PAUSE if keyboard else _SHORTEST_PAUSE
    started = checked = time.monotonic()
    asleep = unanswered = 0.0
    with os.fdopen(descriptors.of_process(process.pid), "rb", buffering=0) as ended:
        endings = {ended.fileno(), owner.fileno()}
        while True:
            left = max(checked + pause - time.monotonic(), 0)
            ready, _, _ = select.select([*endings, *streams, *process.requests], [], [], left)
            if endings.intersection(ready):
                return None
            for descriptor in ready:
                streams[descriptor].drain() if descriptor in streams else process.answer()
            if time.monotonic() < checked + pause:
                continue
            processes = descendants()
            if exceeded := exceeded_by_writing(job) or exceeded_by_processes(job, processes):
                return exceeded
            if keyboard and keyboard.shown_bytes > limits.output_mb * MB:
                return "output"
            # The clock would charge a job for a busy machine, so only its own sleep is counted.
            if ready or wants_to_run(processes):
                unanswered = 0
            elif not (keyboard and keyboard.type_line()):
                asleep += pause
                unanswered += pause
            if asleep >= limits.wall_seconds or (keyboard and unanswered >= _LAST_READ_SECONDS):
                return "wall"
            checked = time.monotonic()
            if checked - started > 2 * limits.wall_seconds + limits.cpu_seconds / _SLOWEST_SHARE:
                return "starved"
            # Checks thin out, so that a long-lived job costs next to nothing to watch.
            pause = min(max(pause, (checked - started) / 100), 1.0)
