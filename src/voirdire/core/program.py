"""A student's program: its language and its files."""

import re
from dataclasses import dataclass, replace
from typing import Literal, Self

Language = Literal["python", "c", "cpp", "java"]

LANGUAGE_TITLES: dict[Language, str] = {"python": "Python", "c": "C", "cpp": "C++", "java": "Java"}
SUFFIXES: dict[Language, tuple[str, ...]] = {
    "python": (".py",),
    "c": (".c",),
    "cpp": (".cpp", ".cc", ".cxx", ".c++"),
    "java": (".java",),
}
"""The usual one comes first."""
HEADER_SUFFIXES = (".h", ".hpp", ".hh", ".hxx")
COPY_NUMBER = re.compile(r"(?<=\w)(?:-\d+| ?\(\d+\))+(?=\.\w+$)")
"""What an LMS or a browser adds to the name of a file that is uploaded again."""

_FILE_HEADER = re.compile(r"^(?://|#) ===== File: (.+?) =====\r?\n", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class File:
    name: str
    """A relative path with forward slashes. The student chose it."""
    text: str


@dataclass(frozen=True, slots=True)
class Program:
    language: Language
    files: tuple[File, ...]

    @classmethod
    def from_listing(cls, language: Language, filename: str, code: str) -> Self:
        """The inverse of `listing`."""
        before, *parts = _FILE_HEADER.split(code)
        if not parts or before.strip():
            return cls(language, (File(filename, code),))
        return cls(language, tuple(map(File, parts[::2], parts[1::2])))

    @property
    def listing(self) -> str:
        """The program as one text. With several files, a comment names each."""
        if len(self.files) == 1:
            return self.files[0].text
        comment = "#" if self.language == "python" else "//"
        return "".join(
            f"{comment} ===== File: {file.name} =====\n{file.text.removesuffix(chr(10))}\n"
            for file in self.files
        )

    def with_file(self, index: int, file: File) -> Self:
        return replace(self, files=(*self.files[:index], file, *self.files[index + 1 :]))
