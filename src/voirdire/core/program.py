"""A student's program: its language and its files."""

import re
from base64 import b64decode, b64encode
from dataclasses import dataclass, replace
from typing import Self

COPY_NUMBER = re.compile(r"(?<=\w)(?:-\d+| ?\(\d+\))+(?=\.\w+$)")
"""What an LMS or a browser adds to the name of a file that is uploaded again."""


@dataclass(frozen=True, slots=True)
class File:
    name: str
    """A relative path with forward slashes. The student chose it."""
    text: str


@dataclass(frozen=True, slots=True)
class DataFile:
    """A file that lies beside a program as it runs."""

    name: str
    base64: str
    """Its bytes, in a form that JSON can hold."""
    is_blank: bool = False
    """The course's copy of a file that is to be handed in, so the student's takes its place."""

    @classmethod
    def of(cls, name: str, content: bytes) -> Self:
        return cls(name, b64encode(content).decode())

    @property
    def content(self) -> bytes:
        return b64decode(self.base64)


@dataclass(frozen=True, slots=True)
class Enclosures:
    """What came with one program's source, and bears on how it runs."""

    data: tuple[DataFile, ...] = ()
    is_notebook: bool = False


NO_ENCLOSURES = Enclosures()


@dataclass(frozen=True, slots=True)
class Program:
    language: str
    """The name of a `Language`."""
    files: tuple[File, ...]

    @classmethod
    def from_listing(cls, language: str, filename: str, code: str) -> Self:
        """The inverse of `listing`."""
        header = rf"^(?://|#|{re.escape(_comment(language))}) ===== File: (.+?) =====\r?\n"
        before, *parts = re.split(header, code, flags=re.MULTILINE)
        if not parts or before.strip():
            return cls(language, (File(filename, code),))
        return cls(language, tuple(map(File, parts[::2], parts[1::2], strict=True)))

    @property
    def listing(self) -> str:
        """The program as one text. With several files, a comment names each."""
        if len(self.files) == 1:
            return self.files[0].text
        comment = _comment(self.language)
        return "".join(
            f"{comment} ===== File: {file.name} =====\n{file.text.removesuffix(chr(10))}\n"
            for file in self.files
        )

    def with_file(self, index: int, file: File) -> Self:
        return replace(self, files=(*self.files[:index], file, *self.files[index + 1 :]))


def _comment(language: str) -> str:
    from voirdire.languages import LANGUAGES  # which imports this module

    # A stored run can outlive the plug-in that it was made with.
    return LANGUAGES[language].comment if language in LANGUAGES else "#"
