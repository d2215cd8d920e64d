"""`chmod` on a job's behalf. Landlock guards a file's contents but not its mode."""

import ctypes
import errno
import os
from pathlib import Path

from voirdire.sandbox.seccomp import Referral

_WORKING_DIRECTORY = -100
_LONGEST_PATH = 4096


def change_mode(referral: Referral, directory: Path) -> int:
    """Only of what lies in `directory`. Returns an error number, or zero."""
    try:
        path, mode = _meaning(referral)
        # Checked and changed through one descriptor, so that the job cannot swap the file between.
        descriptor = os.open(path, os.O_PATH)
        try:
            file = Path(f"/proc/self/fd/{descriptor}")
            if directory not in file.readlink().parents:
                return errno.EPERM
            file.chmod(mode & 0o777)
        finally:
            os.close(descriptor)
    except (OSError, OverflowError) as error:
        return getattr(error, "errno", errno.EFAULT)
    return 0


def _meaning(referral: Referral) -> tuple[Path, int]:
    process = Path(f"/proc/{referral.thread}")
    first, second, third = referral.arguments[:3]

    def opened(argument: int) -> Path:
        descriptor = ctypes.c_int(argument).value
        return process / ("cwd" if descriptor == _WORKING_DIRECTORY else f"fd/{descriptor}")

    def text_at(address: int) -> str:
        with (process / "mem").open("rb", buffering=0) as memory:
            return os.fsdecode(os.pread(memory.fileno(), _LONGEST_PATH, address).split(b"\0")[0])

    match referral.call:
        case "fchmod":
            return opened(first), second
        case "fchmodat":
            return opened(first) / text_at(second), third
    return process / "cwd" / text_at(first), second
