"""Choose which of a submission's files meet the instructor's tests, and under what names."""

from dataclasses import replace
from pathlib import PurePosixPath

from voirdire.core.assignment import CommandTest
from voirdire.languages import signs
from voirdire.testing.layout import Layout, Placed


def instructors_files(test: CommandTest) -> list[Placed]:
    return [
        Placed(PurePosixPath(file.name), file.name, file.text, False, True) for file in test.files
    ]


def stage(files: Layout, reference: Layout, test: CommandTest) -> list[Placed]:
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
            not (file.is_source or file.is_header)
            or _starts_unasked(file)
            or signs("is_test").search(file.text)
            or signs("marks_package").fullmatch(str(file.path))  # It would rename every case.
            or any(file.path.with_suffix("").is_relative_to(path) for path in taken)
            or any(path.is_relative_to(file.path.with_suffix("")) for path in exact)
        )

    own = _placed_like([file for file in files if not file.is_starter], reference)
    paths = {file.path for file in own}
    starter = [file for file in files if file.is_starter and file.path not in paths]
    return list(filter(is_welcome, (*own, *starter)))


def _starts_unasked(file: Placed) -> bool:
    """A framework or a runtime would pick it up by its name, or by its top folder's."""
    return any(map(signs("starts_unasked").fullmatch, (file.path.name, file.path.parts[0])))


def _placed_like(own: list[Placed], reference: Layout) -> list[Placed]:
    """The tests import `stack`, whether it was handed in as `ana` or as `hw1/stack`."""
    wanted = [file.path for file in reference if not file.is_starter]
    places = [file.path for file in reference if not (file.is_starter or file.is_header)]
    if any(file.path in places for file in own):
        return own
    headers = [file for file in own if file.is_header]
    units = [file for file in own if file not in headers]
    programs = [file for file in units if not _starts_unasked(file)] or units
    if len(programs) == len(places) == 1:
        moved = (replace(each, path=places[0].with_name(each.path.name)) for each in headers)
        return [replace(programs[0], path=places[0]), *moved]
    for file in own:
        for folder in file.path.parents:
            if file.path.relative_to(folder) in wanted:
                inside = (each for each in own if folder in each.path.parents)
                return [replace(each, path=each.path.relative_to(folder)) for each in inside]
    return own
