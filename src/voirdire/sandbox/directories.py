"""Directories that the sandbox's user can reach."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

NOBODY = 65534
"""When we are root, jobs run as this user: root is exempt from too many limits."""


@contextmanager
def scratch_directory() -> Iterator[Path]:
    with TemporaryDirectory(prefix="voirdire-", ignore_cleanup_errors=True) as name:
        directory = Path(name).resolve()
        hand_over(directory)
        yield directory


def hand_over(directory: Path) -> None:
    """Let jobs use what we have put in a scratch directory, whatever our umask."""
    if os.geteuid() == 0:
        for path in (directory, *directory.rglob("*")):
            os.lchown(path, NOBODY, NOBODY)
