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
from voirdire.languages import LANGUAGES, language_of, signs

_FOUND_UNASKED = re.compile(
    r".*\.(?:ini|cfg|toml|properties)|(?i:(?:gnu)?makefile|cmakelists\.txt|pom\.xml)"
)


def read_command_test(
    command: tuple[str, ...], results: str, folder: Path, encoding: str
) -> TestFolder:
    files, libraries = [], []
    for path in walk(folder.resolve()):
        name = path.relative_to(folder.resolve()).as_posix()
        if any(path.suffix in each.library_suffixes for each in LANGUAGES.values()):
            libraries.append(name)
        elif "\0" in (text := read_text(path, encoding)):
            raise InputError(
                f"{path} is a binary file, and a test command's files must be text.",
                fix="If the tests or the programs read it, move it to starter/.",
            )
        else:
            files.append(File(readable_name(name), text))
    unread = [file for file in files if _is_unread(file, files, command)]
    if lost := [Path(folder.name, f.name) for f in unread if signs("defines_test").search(f.text)]:
        raise unused.unread_tests(lost, "Start its name with test_, or name it in the command.")
    spare = (*libraries, *(file.name for file in unread))
    return TestFolder((CommandTest(command, tuple(files), results),), unused=spare)


def _is_unread(file: File, files: Sequence[File], command: tuple[str, ...]) -> bool:
    """Only where that is sure: a script of the teacher's own could read anything."""
    path = PurePosixPath(file.name)
    unasked = (_FOUND_UNASKED, signs("starts_unasked"), signs("marks_package"))
    if {"pytest", "junit"}.isdisjoint(command) or any(p.fullmatch(path.name) for p in unasked):
        return False
    others = "\n".join([*command, *(each.text for each in files if each is not file)])
    lists_files = signs("lists_files", "glob|walk").search(others)
    if (language := language_of(path.name)) and language.loads_by_name:
        return path.stem not in others and not lists_files
    mentions = (f"{path.suffix}{quote}" for quote in "\"'") if path.suffix else [path.name]
    is_mentioned = any(each in others for each in (path.name, *mentions))
    return not (is_source(path.name) or is_mentioned or lists_files)
