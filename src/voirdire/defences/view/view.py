"""A program's view, and the way back from it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from voirdire.core.assignment import Assignment
from voirdire.core.program import File, Program
from voirdire.defences.view.blinding import Blinder
from voirdire.defences.view.placeholders import PLACEHOLDER
from voirdire.defences.view.spacing import joined
from voirdire.languages import LANGUAGES
from voirdire.syntax.names import Names
from voirdire.syntax.required import required_names

_DEEPEST_INDENTATION = 80


@dataclass(frozen=True, slots=True)
class Place:
    file: str
    line: int


@dataclass(frozen=True, slots=True)
class View:
    program: Program
    """The blinded files, under neutral names."""
    places: tuple[Place, ...]
    """Where each line of the listing came from."""
    spellings: Mapping[str, str]
    """The student's own name for each neutral one."""
    hints: frozenset[str]
    """Expected outputs that the view mentions, and which feedback must therefore not."""

    @property
    def text(self) -> str:
        return numbered(self.program.listing)

    @property
    def compilable(self) -> Program:
        """With a value for each placeholder. Whatever a compiler says of it is blind too."""
        files = (File(file.name, PLACEHOLDER.sub("0", file.text)) for file in self.program.files)
        return Program(self.program.language, tuple(files))

    def line_of(self, file: str, line: int) -> int | None:
        """A line of one of the blinded files as a line of the listing."""
        offset = 0
        for each in self.program.files:
            offset += len(self.program.files) > 1  # the line that names the file
            if each.name == file:
                return offset + max(1, min(line, each.text.count("\n")))
            offset += each.text.count("\n")
        return None

    def restore_names(self, text: str) -> str:
        return re.sub(r"\w+", lambda word: self.spellings.get(word[0], word[0]), text)


def numbered(code: str) -> str:
    lines = re.split(r"\r\n?|\n", code.rstrip("\r\n"))
    return "\n".join(f"{number}| {line}" for number, line in enumerate(lines, start=1))


def blind_view(program: Program, assignment: Assignment) -> View:
    required = required_names(assignment, program.language)
    names = Names(program, required)
    # By shape, since the order of files follows names that the student chose.
    sources = sorted(
        zip(names.sources, names.symbols, strict=True), key=lambda each: each[0].skeleton
    )
    filenames = _filenames((source.file for source, _ in sources), program, assignment)
    bases = {PurePosixPath(own).name: shown for own, shown in filenames.items()}
    blinder = Blinder(
        names, assignment, required, {file.name: file.name for file in assignment.starter} | bases
    )
    files, places = [], []
    for source, symbols in sources:
        shown, lines = blinder.blind(source, symbols), []
        if len(sources) > 1:
            places.append(Place(source.file.name, 1))
        for indentation, tokens in source.grammar.lay_out(source.tokens):
            if not tokens:
                continue
            margin = " " * min(indentation, _DEEPEST_INDENTATION)
            lines.append(margin + joined(source, symbols, shown, tokens) + "\n")
            places.append(Place(source.file.name, source.line_of(source.tokens[tokens[0]].start)))
        if not lines:
            lines.append("\n")
            places.append(Place(source.file.name, 1))
        files.append(File(filenames[source.file.name], "".join(lines)))
    return View(
        Program(program.language, tuple(files)),
        tuple(places),
        {name: symbol.spelling for symbol, name in blinder.names.items()},
        frozenset(blinder.strings.hints),
    )


def _filenames(files: Iterable[File], program: Program, assignment: Assignment) -> dict[str, str]:
    supplied = {file.name for file in assignment.starter}
    language, names = LANGUAGES[program.language], {}
    for number, file in enumerate(files, start=1):
        is_header = PurePosixPath(file.name).suffix.lower() in language.headers
        suffixes = language.headers if is_header and len(program.files) > 1 else language.suffixes
        names[file.name] = file.name if file.name in supplied else f"file{number}{suffixes[0]}"
    return names
