"""Running jobs in a child process, which frees its memory when it ends and can crash alone."""

import asyncio
import json
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from voirdire.commands.rubric.propagate.jobs import JOBS, Job, Train
from voirdire.core.errors import InputError, RunStopped
from voirdire.core.progress import Progress
from voirdire.files.writing import write_text

_EVENT = "voirdire-event "
"""Starts the lines of the child's output that are meant for the parent."""

_WORKER = ("-m", "voirdire.commands.rubric.propagate.worker")
_ENVIRONMENT = {
    # trl reports each training run to the Hub unless it is told not to.
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_DATASETS_DISABLE_PROGRESS_BARS": "1",
    "PYTHONSAFEPATH": "1",
}


async def run_jobs(jobs: Sequence[Job], stages: Path, progress: Progress) -> None:
    """Those that are not done yet, in order. Training may be spread over several GPUs."""
    waiting = list({job.name: job for job in jobs if not job.is_done(stages)}.values())
    spread = [job for job in waiting if isinstance(job, Train) and job.processes > 1]
    if spread:
        launcher = ["-m", "accelerate.commands.launch", "--multi_gpu", "--num_machines=1"]
        launcher.append(f"--num_processes={spread[0].processes}")
        await _run(launcher, {}, list(spread), stages, progress)
    if alone := [job for job in waiting if not job.is_done(stages)]:
        # trl refuses to train in one process that can see several GPUs.
        first_gpu = os.environ.get("CUDA_VISIBLE_DEVICES", "0").split(",")[0]
        await _run([], {"CUDA_VISIBLE_DEVICES": first_gpu}, alone, stages, progress)


async def _run(
    launcher: list[str], devices: dict[str, str], jobs: list[Job], stages: Path, progress: Progress
) -> None:
    orders, log_path = stages / "jobs.json", stages / "worker.log"
    write_text(orders, JOBS.dump_json(jobs).decode())
    with log_path.open("ab") as log:
        child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", *launcher, *_WORKER, str(orders.absolute())),
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=log,
            env=os.environ | _ENVIRONMENT | devices,
        )
        assert child.stdout
        try:
            async for line in child.stdout:
                if line.startswith(_EVENT.encode()):
                    _relay(json.loads(line[len(_EVENT) :]), progress)
            await child.wait()
        finally:
            if child.returncode is None:
                child.terminate()
                await child.wait()
    if child.returncode:
        raise RunStopped(
            f"The training process ended with status {child.returncode}. See {log_path}.",
            fix="If memory ran out, lower max_length or choose a smaller policy. "
            "The same command carries on from the last finished stage.",
        )


def _relay(event: list[object], progress: Progress) -> None:
    match event:
        case ["begin", str(activity), int(total)]:
            progress.begin(activity, total)
        case ["advance"]:
            progress.advance()
        case ["refuse", str(message), str(fix)]:
            raise InputError(message, fix=fix)


def is_leader() -> bool:
    return os.environ.get("RANK", "0") == "0"


def tell(*event: object) -> None:
    """From the child, to `_relay` in its parent."""
    if is_leader():
        print(f"\n{_EVENT}{json.dumps(event)}", flush=True)


def tracked[Item](activity: str, items: Sequence[Item]) -> Iterator[Item]:
    tell("begin", activity, len(items))
    for item in items:
        yield item
        tell("advance")
