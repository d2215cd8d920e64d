"""Bytes to text."""

from pathlib import Path

from bs4.dammit import UnicodeDammit

from voirdire.core.errors import InputError

DEFAULT_ENCODING = "windows-1252"


def decode(data: bytes, encoding: str = DEFAULT_ENCODING) -> str:
    """By the byte-order mark, else as UTF-8, else in `encoding`. Nothing is guessed."""
    if not data:  # The library would log a warning.
        return ""
    return UnicodeDammit(data, user_encodings=["utf-8", encoding, "latin-1"]).unicode_markup or ""


def read_text(path: Path, encoding: str = DEFAULT_ENCODING) -> str:
    return decode(read_bytes(path), encoding)


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
