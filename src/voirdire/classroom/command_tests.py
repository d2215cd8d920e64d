"""The files of a test command, and which of them it would never read."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from voirdire.classroom import unused
from voirdire.classroom.programs import is_source, readable_name, walk
from voirdire.classroom.tests import TestFolder
from voirdire.core.assignment import CommandTest
from voirdire.core.errors import InputError
from voirdire.core.program import File
from voirdire.files.text import read_text

_FOUND_UNASKED = re.compile(
    r"test_.*\.py|.*_test\.py|conftest\.py|__init__\.py|.*\.(?:ini|cfg|toml|properties)"
    r"|(?i:(?:gnu)?makefile|cmakelists\.txt|pom\.xml)"
)
_HOLDS_TESTS = re.compile(r"^\s*def test", re.MULTILINE)
_LISTS_FILES = re.compile(r"glob|listdir|iterdir|scandir|walk|listFiles|python_files")


def read_command_test(
    command: tuple[str, ...], results: str, folder: Path, encoding: str
) -> TestFolder:
    files, jars = [], []
    for path in walk(folder.resolve()):
        name = path.relative_to(folder.resolve()).as_posix()
        if path.suffix == ".jar":  # The classpath brings those.
            jars.append(name)
        elif "\0" in (text := read_text(path, encoding)):
            raise InputError(
                f"{path} is a binary file, and a test command's files must be text.",
                fix="If the tests or the programs read it, move it to starter/.",
            )
        else:
            files.append(File(readable_name(name), text))
    unread = [file for file in files if _is_unread(file, files, command)]
    if lost := [Path(folder.name, f.name) for f in unread if _HOLDS_TESTS.search(f.text)]:
        raise unused.unread_tests(lost, "Name it test_NAME.py, or name it in the command.")
    spare = (*jars, *(file.name for file in unread))
    return TestFolder((CommandTest(command, tuple(files), results),), unused=spare)


def _is_unread(file: File, files: Sequence[File], command: tuple[str, ...]) -> bool:
    """Only where that is sure: a script of the teacher's own could read anything."""
    path = PurePosixPath(file.name)
    if {"pytest", "junit"}.isdisjoint(command) or _FOUND_UNASKED.fullmatch(path.name):
        return False
    others = "\n".join([*command, *(each.text for each in files if each is not file)])
    if path.suffix == ".py":
        return path.stem not in others and not _LISTS_FILES.search(others)
    mentions = (f"{path.suffix}{quote}" for quote in "\"'") if path.suffix else [path.name]
    is_mentioned = any(each in others for each in (path.name, *mentions))
    return not (is_source(path.name) or is_mentioned or _LISTS_FILES.search(others))
