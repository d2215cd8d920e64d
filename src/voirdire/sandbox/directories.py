"""Directories that the sandbox's user can reach."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

NOBODY = 65534
"""When we are root, jobs run as this user: root is exempt from too many limits."""
_DELETED_AT_ONCE = 16


@contextmanager
def scratch_directory() -> Iterator[Path]:
    with TemporaryDirectory(prefix="voirdire-", ignore_cleanup_errors=True) as name:
        directory = Path(name).resolve()
        hand_over(directory)
        yield directory


@contextmanager
def large_scratch_directory() -> Iterator[Path]:
    """For many files of our own. Deleting each can wait on the disk, so the waits overlap."""
    with scratch_directory() as directory:
        try:
            yield directory
        finally:
            # No thread can start once Python is exiting. What is left is deleted the slow way.
            with suppress(RuntimeError), ThreadPoolExecutor(_DELETED_AT_ONCE) as pool:
                for folder, _, names in os.walk(directory):
                    pool.map(os.unlink, [Path(folder, name) for name in names])


def hand_over(directory: Path) -> None:
    """Let jobs use what we have put in a scratch directory, whatever our umask."""
    if os.geteuid() == 0:
        for path in (directory, *directory.rglob("*")):
            os.lchown(path, NOBODY, NOBODY)
