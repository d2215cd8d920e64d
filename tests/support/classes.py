"""A class that is graded by its tests alone."""

import voirdire
from tests.support.data import write_files

TASK = {"statement.md": "The task."}


def io_tests(*pairs):
    sides = ("in", "out")
    return {
        f"tests/{number}.{side}": text
        for number, pair in enumerate(pairs, start=1)
        for side, text in zip(sides, pair, strict=True)
    }


def folder(root, files, submissions=None):
    handed_in = {f"submissions/{name}": text for name, text in (submissions or {}).items()}
    return write_files(root / "class", TASK | files | handed_in)


def graded(root, files, submissions, **options):
    return voirdire.grade(folder(root, files, submissions), out=root / "run", **options)


def fates(result):
    """The final score, or the most severe reason for holding it."""
    return {
        each.id: each.concerns[0].kind if each.status == "review" else each.score
        for each in result.grades
    }
