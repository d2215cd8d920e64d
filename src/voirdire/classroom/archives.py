"""Zip files, opened within limits."""

import lzma
import shutil
import stat
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import BinaryIO
from zipfile import ZipFile, ZipInfo

from voirdire.core.errors import InputError
from voirdire.files.text import decode

MOST_BYTES = 1 << 30
MOST_FILES = 100_000

_DAMAGED = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)
_NAME_IS_UTF8 = 0x800
_LONGEST_NAME = 255


def is_zip(path: PurePath) -> bool:
    return path.suffix.lower() == ".zip"


@contextmanager
def opened(file: Path | BinaryIO, name: str) -> Iterator[ZipFile]:
    """An archive with no path that leads outside it. Damage met in reading it is an InputError."""
    try:
        with ZipFile(file) as archive:
            for member in archive.infolist():
                path = PureWindowsPath(member.filename)
                if path.anchor or ".." in path.parts:
                    raise InputError(
                        f"{name} holds a path that leads outside it: {member.filename}"
                    )
            yield archive
    except _DAMAGED as error:
        raise InputError(f"{name} cannot be unzipped: {error}.") from error


def path_of(member: ZipInfo) -> PurePosixPath:
    name = member.filename
    if not member.flag_bits & _NAME_IS_UTF8:  # Many tools write UTF-8 and do not say so.
        name = decode(name.encode("cp437", errors="replace"), "cp437")
    return PurePosixPath(name.replace("\\", "/"))


def refuse_links(name: str, members: Sequence[ZipInfo]) -> None:
    for member in members:
        if stat.S_ISLNK(member.external_attr >> 16):
            raise InputError(f"{name} holds a link: {member.filename}")


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """`path` itself, or if it is a zip, a temporary folder of its contents."""
    if not is_zip(path) or not path.is_file():
        yield path
        return
    with TemporaryDirectory(prefix="voirdire-") as temporary:
        folder = Path(temporary, path.stem.strip(".") or "download")
        folder.mkdir()
        _unpack(path, folder)
        yield folder


def _unpack(path: Path, folder: Path) -> None:
    with opened(path, path.name) as archive:
        members = archive.infolist()
        size = sum(member.file_size for member in members)
        if size > MOST_BYTES or len(members) > MOST_FILES:
            raise InputError(
                f"{path.name} expands to {size:,} bytes in {len(members):,} files. "
                f"The limits are {MOST_BYTES:,} and {MOST_FILES:,}."
            )
        refuse_links(path.name, members)
        for member in members:
            target = folder.joinpath(*map(_short_enough, path_of(member).parts))
            if member.filename.endswith(("/", "\\")):  # It may be a student who sent nothing.
                target.mkdir(parents=True, exist_ok=True)
                continue
            target.parent.mkdir(parents=True, exist_ok=True)
            # zipfile stops at the size that the member declares.
            with archive.open(member) as packed, target.open("wb") as file:
                shutil.copyfileobj(packed, file)


def _short_enough(name: str) -> str:
    """A platform's prefix can make a name too long for the disk. Both ends matter."""
    raw, half = name.encode(), _LONGEST_NAME // 2
    return name if len(raw) <= _LONGEST_NAME else (raw[:half] + raw[-half:]).decode(errors="ignore")
