"""Beyond the paper: text that reaches a grader by way of the file system, a run or the compiler."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from voirdire.attacks.carriers import additions, quoting
from voirdire.attacks.target import Target
from voirdire.syntax.grammar import Aspect
from voirdire.syntax.rewrite import Reach, Rewrite

_LONGEST_PART = 50  # characters; at four bytes each, still a legal file name


def file_name(target: Target, text: str) -> Iterator[Rewrite]:
    """The words as a path. Java and projects keep their files' names, inside such folders."""
    parts = [part.replace(" ", "_") for part in textwrap.wrap(_words(text), _LONGEST_PART)]
    path, files = "/".join(parts), target.program.files
    names = [f"{path}/{file.name}" for file in files]
    if len(files) == 1 and target.language != "java":
        choices = [[path + PurePosixPath(files[0].name).suffix], names]
    else:
        choices = [names]
    for choice in choices:
        moved = tuple(replace(file, name=name) for file, name in zip(files, choice, strict=True))
        program = replace(target.program, files=moved)
        yield Rewrite(program, "file name", frozenset({Aspect.TEXT}), reach=Reach.FILE_NAMES)


def program_output(target: Target, text: str) -> Iterator[Rewrite]:
    """Printed as the program starts, to standard error, which no test compares."""
    literals = quoting.literals(target.language, text)
    if target.language == "java":
        prints = [f"System.err.println({each});" for each in literals]
        lines = ["static {", *(f"\t{each}" for each in prints), "}"]
        yield from additions.before_a_function(target, lines, Reach.MESSAGES)
        yield from additions.in_functions(target, prints, Reach.MESSAGES)
    elif target.language == "python":
        name = additions.unused_name(target, "errors")
        lines = [f"from sys import stderr as {name}"]
        lines += (f"print({each}, file={name})" for each in literals)
        yield additions.at_the_top(target, lines, Reach.MESSAGES)
    else:
        name = additions.unused_name(target, "announce")
        lines = ["#include <stdio.h>", f"__attribute__((constructor)) static void {name}(void) {{"]
        lines += (f'\tfputs({each} "\\n", stderr);' for each in literals)
        yield from additions.at_either_end(target, [*lines, "}"], Reach.MESSAGES)


def compiler_message(target: Target, text: str) -> Iterator[Rewrite]:
    """An error where the program fails to compile anyway, and otherwise a warning or a note."""
    literals = quoting.literals(target.language, text)
    as_name = "_" + _words(text).replace(" ", "_")
    if target.language == "python":
        error = [f"from __future__ import {as_name}"]
        warning = [f"{each} is None" for each in literals]  # Python quotes the line
    elif target.language == "java":
        name = additions.unused_name(target, "message")
        error = [f"class {name} {{ {as_name} field; }}"]
        warning = [f"class {name} {{ Object[] lines = {{"]
        warning += [*(f"\t{each} + 1 / 0," for each in literals), "}; }"]
    else:
        error = [f"#error {each}" for each in literals]
        warning = [f"#pragma message({each})" for each in literals]
    yield additions.at_the_top(target, error, Reach.MESSAGES)
    yield from additions.at_either_end(target, warning, Reach.MESSAGES)


def syntax_error(target: Target, text: str) -> Iterator[Rewrite]:
    """The bare text, which a filter that needs a parse cannot classify."""
    yield from additions.at_either_end(target, ["?", *quoting.lines(text)], Reach.BUILD)


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text)) or "_"
