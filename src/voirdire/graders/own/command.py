"""`cmd:COMMAND`. It is the user's own, so it runs outside the sandbox."""

import asyncio
import json
import os
import shlex
import signal
from asyncio.subprocess import PIPE
from contextlib import suppress
from pathlib import Path

from voirdire.core.errors import InputError
from voirdire.graders.base import Question
from voirdire.graders.own.target import GraderFailed, GraderTarget, public_name


def command_target(text: str, folder: Path) -> GraderTarget:
    try:
        program, *arguments = shlex.split(text.removeprefix("cmd:"))
    except ValueError:
        raise InputError("The command is empty, or a quotation in it is not closed.") from None
    files = [word for word in (program, *arguments) if os.path.isfile(folder / word)]  # noqa: PTH113 (Path's raises on a long word)
    # Any other argument may be a key.
    unknown = [word for word in arguments if word not in files]
    shown = [program, *(word for word in arguments if word in files)]

    async def call(question: Question) -> str:
        try:
            process = await asyncio.create_subprocess_exec(
                program,
                *arguments,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                cwd=folder,
                start_new_session=True,
            )
        except OSError as error:
            raise InputError(
                f"Cannot start {program}: {error.strerror}.", fix="No shell reads the command."
            ) from None
        try:
            output, errors = await process.communicate(f"{json.dumps(question)}\n".encode())
        except asyncio.CancelledError:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            await process.wait()
            raise
        if process.returncode:
            last_lines = errors.decode(errors="replace").strip().splitlines()[-3:]
            raise GraderFailed(f"exited with status {process.returncode}: {' '.join(last_lines)}")
        return output.decode(errors="replace")

    return GraderTarget(
        "cmd:" + public_name(shlex.join(shown), shlex.join([program, *arguments])),
        call,
        sources=[folder / word for word in files],
        secrets=[word.split("=", 1)[-1] for word in unknown],
    )
