"""People type into the sheets that we write. What they typed is never overwritten."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from itertools import count
from pathlib import Path

from voirdire.core.visible import visible
from voirdire.files.writing import write_text


def is_edited(path: Path) -> bool:
    """Whether the file is there, and is not as `keeping_edits` last saw it."""
    stamp = _stamp(path)
    return path.is_file() and not (stamp.is_file() and stamp.read_text() == _digest(path))


@contextmanager
def keeping_edits(path: Path) -> Iterator[None]:
    """For a block that writes `path` anew."""
    if is_edited(path):
        names = (path.with_stem(f"{path.stem}-edited-{number}") for number in count(1))
        kept = shutil.copy(path, next(name for name in names if not name.exists()))
        message = f"{path} was not as voirdire wrote it. That version is kept as {kept}."
        logging.getLogger(__name__).warning(visible(message))
    yield
    write_text(_stamp(path), _digest(path))


def _stamp(path: Path) -> Path:
    return path.with_name(f".{path.name}.sha256")


def _digest(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()
