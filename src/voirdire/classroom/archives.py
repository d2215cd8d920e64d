"""Zip files, unpacked within limits."""

import shutil
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from voirdire.core.errors import InputError

MOST_BYTES = 1 << 30
MOST_FILES = 100_000

_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """`path` itself, or if it is a zip, a temporary folder of its contents."""
    if path.suffix.lower() != ".zip" or not path.is_file():
        yield path
        return
    with TemporaryDirectory(prefix="voirdire-") as temporary:
        folder = Path(temporary, path.stem)
        unpack(path, folder)
        # A zipped folder is the folder.
        inside = [entry for entry in folder.iterdir() if entry.name != "__MACOSX"]
        yield inside[0] if len(inside) == 1 and inside[0].is_dir() else folder


def unpack(path: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            _check(path, members)
            folder.mkdir(parents=True, exist_ok=True)
            for member in (each for each in members if not each.is_dir()):
                target = folder.joinpath(*PureWindowsPath(member.filename).parts)
                target.parent.mkdir(parents=True, exist_ok=True)
                # zipfile stops at the size that the member declares.
                with archive.open(member) as packed, target.open("wb") as file:
                    shutil.copyfileobj(packed, file)
    except _DAMAGED as error:
        raise InputError(f"{path.name} cannot be unzipped: {error}.") from error


def _check(path: Path, members: list[zipfile.ZipInfo]) -> None:
    size = sum(member.file_size for member in members)
    if size > MOST_BYTES or len(members) > MOST_FILES:
        raise InputError(
            f"{path.name} expands to {size:,} bytes in {len(members):,} files. "
            f"The limits are {MOST_BYTES:,} and {MOST_FILES:,}."
        )
    for member in members:
        name = PureWindowsPath(member.filename)  # which splits at both kinds of slash
        if name.anchor or ".." in name.parts:
            raise InputError(f"{path.name} holds a path that leads outside it: {member.filename}")
        if stat.S_ISLNK(member.external_attr >> 16):
            raise InputError(f"{path.name} holds a link: {member.filename}")
