"""Choose which of a submission's files meet the instructor's tests, and under what names."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from voirdire.core.assignment import CommandTest
from voirdire.core.program import HEADER_SUFFIXES
from voirdire.testing.layout import Placed

# What a framework would pick up unasked.
_SELF_STARTING = re.compile(r"(?:conftest|(?:site|user)customize|test_.*|.*_test)\.py")
_JUNIT_IMPORT = re.compile(r"^\s*import\s+(?:static\s+)?org\.junit\b", re.MULTILINE)


def instructors_files(test: CommandTest) -> list[Placed]:
    return [
        Placed(PurePosixPath(file.name), file.name, file.text, file.name.endswith(".java"), True)
        for file in test.files
    ]


def stage(files: Sequence[Placed], reference: Sequence[Placed], test: CommandTest) -> list[Placed]:
    """Without the student's own tests and settings, or anything in the instructor's place."""
    expected = {file.path for file in reference}
    taken = [file.path.with_suffix("") for file in instructors_files(test)]
    exact = {PurePosixPath(file.name) for file in test.files}

    def is_welcome(file: Placed) -> bool:
        if file.path in exact:
            return False
        if file.is_starter or file.path in expected:
            return True
        return not (
            not (file.is_source or file.path.suffix in HEADER_SUFFIXES)
            or _SELF_STARTING.fullmatch(file.path.name)
            or file.path.parts[0] == "sitecustomize"
            or _JUNIT_IMPORT.search(file.text)
            or file.path == PurePosixPath("__init__.py")  # It would rename every case.
            or any(file.path.with_suffix("").is_relative_to(path) for path in taken)
            or any(path.is_relative_to(file.path.with_suffix("")) for path in exact)
        )

    own = _placed_like([file for file in files if not file.is_starter], reference)
    paths = {file.path for file in own}
    starter = [file for file in files if file.is_starter and file.path not in paths]
    return list(filter(is_welcome, (*own, *starter)))


def _placed_like(own: list[Placed], reference: Sequence[Placed]) -> list[Placed]:
    """The tests import `stack`, whether it was handed in as `ana.py` or as `hw1/stack.py`."""
    wanted = [file.path for file in reference if not file.is_starter]
    places = [path for path in wanted if path.suffix not in HEADER_SUFFIXES]
    if any(file.path in places for file in own):
        return own
    headers = [file for file in own if file.path.suffix in HEADER_SUFFIXES]
    units = [file for file in own if file not in headers]
    programs = [file for file in units if not _SELF_STARTING.fullmatch(file.path.name)] or units
    if len(programs) == len(places) == 1:
        moved = (replace(each, path=places[0].with_name(each.path.name)) for each in headers)
        return [replace(programs[0], path=places[0]), *moved]
    for file in own:
        for folder in file.path.parents:
            if file.path.relative_to(folder) in wanted:
                inside = (each for each in own if folder in each.path.parents)
                return [replace(each, path=each.path.relative_to(folder)) for each in inside]
    return own
