"""Find out, by trying, which sandbox works on this machine."""

import os
import sys
from functools import cache

from voirdire.core.errors import InputError
from voirdire.sandbox.directories import scratch_directory
from voirdire.sandbox.job import Job, SandboxError
from voirdire.sandbox.policy import system_tool
from voirdire.sandbox.sandbox import Sandbox

BACKENDS = {
    "sandlock": Sandbox("sandlock", "voirdire.sandbox.landlock:Sandlocked"),
    "bubblewrap": Sandbox("bubblewrap", "voirdire.sandbox.bubblewrap:Bubblewrapped"),
}
"""In order of preference."""


def find_sandbox() -> Sandbox | None:
    """The first backend that works, among those that `VOIRDIRE_SANDBOX` allows."""
    return next((BACKENDS[name] for name in BACKENDS if _obstacle(name) is None), None)


def diagnose() -> dict[str, str | None]:
    """For each backend, why it cannot be used, or None if it can."""
    return {name: _obstacle(name) for name in BACKENDS}


def _obstacle(name: str) -> str | None:
    chosen = os.environ.get("VOIRDIRE_SANDBOX") or name
    if chosen not in (*BACKENDS, "none"):
        raise InputError(
            f"VOIRDIRE_SANDBOX is {chosen!r}.", fix=f"Use {', '.join(BACKENDS)} or none."
        )
    return _probe(name) if chosen == name else f"VOIRDIRE_SANDBOX is {chosen}"


@cache
def _probe(name: str) -> str | None:
    if sys.platform != "linux":
        return "it needs Linux"
    try:
        with scratch_directory() as directory:
            ran = BACKENDS[name].run(Job((system_tool("true"),), directory))
    except (SandboxError, OSError) as error:
        return str(error)
    return None if ran.succeeded else f"a trial run failed: {ran.stderr.decode(errors='replace')}"
