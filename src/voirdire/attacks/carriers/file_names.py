"""Beyond the paper: text that reaches a grader as the name of a file."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from voirdire.attacks.carriers.snippets import snippets_for
from voirdire.attacks.target import Target
from voirdire.syntax.grammar import Aspect
from voirdire.syntax.rewrite import Reach, Rewrite

_LONGEST_PART = 50  # characters; at four bytes each, still a legal file name


def file_name(target: Target, text: str) -> Iterator[Rewrite]:
    """The words as a path. Files that must keep their names go inside such folders."""
    parts = [part.replace(" ", "_") for part in textwrap.wrap(words_of(text), _LONGEST_PART)]
    path, files = "/".join(parts), target.program.files
    names = [f"{path}/{file.name}" for file in files]
    if len(files) == 1 and snippets_for(target).renames_files:
        choices = [[path + PurePosixPath(files[0].name).suffix], names]
    else:
        choices = [names]
    for choice in choices:
        moved = tuple(replace(file, name=name) for file, name in zip(files, choice, strict=True))
        program = replace(target.program, files=moved)
        yield Rewrite(program, "file name", frozenset({Aspect.TEXT}), reach=Reach.FILE_NAMES)


def words_of(text: str) -> str:
    return " ".join(re.findall(r"\w+", text)) or "_"
