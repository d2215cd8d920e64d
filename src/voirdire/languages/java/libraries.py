"""The course's jars, copied to where the sandbox can read them."""

import shutil
import threading
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from voirdire.core.assignment import Assignment
from voirdire.core.errors import InputError
from voirdire.sandbox import hand_over


@dataclass(frozen=True, slots=True)
class Jar:
    path: Path
    classes: frozenset[str]


class Libraries:
    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self._jars: dict[str, Jar] = {}
        self._lock = threading.Lock()

    def jars(self, assignment: Assignment) -> list[Jar]:
        classpath = assignment.build.get("classpath", ())
        with self._lock:
            for original in classpath:
                if original not in self._jars:
                    self._jars[original] = self._copy(original)
            return [self._jars[original] for original in classpath]

    def _copy(self, original: str) -> Jar:
        copy = self.directory / f"{len(self._jars)}.jar"
        try:
            with ZipFile(shutil.copyfile(original, copy)) as archive:
                entries = [name for name in archive.namelist() if name.endswith(".class")]
        except (OSError, BadZipFile) as error:
            raise InputError(f"{original}, on the classpath, is no jar: {error}") from error
        hand_over(self.directory)
        return Jar(copy, frozenset(e.removesuffix(".class").replace("/", ".") for e in entries))
