"""Compile and link with gcc."""

import re
import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from voirdire.core.assignment import Assignment
from voirdire.core.errors import ToolMissing
from voirdire.languages.c import assembly
from voirdire.sandbox import Completed, Job, Sandbox, hand_over, scratch_directory
from voirdire.testing.evidence import Diagnostic
from voirdire.testing.layout import Layout, Placed, encode, entry_point, write, write_files
from voirdire.testing.toolchain import (
    COMPILER_LIMITS,
    DoesNotCompile,
    Executable,
    Renaming,
    Toolchain,
    fingerprint_of,
    reject_if_over_limit,
    workplace,
)

_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_MAIN = re.compile(r"^[\w \t]*\bmain\s*\([^()]*\)\s*\{", re.MULTILINE)
_INCLUDED = re.compile(r'^[ \t]*#\s*include\s*"(?:[^"\n]*/)?([^"\n]+)"', re.MULTILINE)
_ERROR = re.compile(r"^(.+?):(\d+):(?:\d+:)? (?:fatal )?error: (.*)$", re.MULTILINE)
_PLACELESS_ERROR = re.compile(r"(?:undefined reference|multiple definition|error: (?!ld ret)).*")
_NO_HEADER = re.compile(r"(.+): No such file or directory")
_NO_MAIN = Diagnostic("", 0, "undefined reference to `main'")
LINE_ONE = '#line 1 "{}"'


class CToolchain(Toolchain):
    _command = "gcc"
    _suffix = ".c"
    _emit_own_inlines: ClassVar[str | None] = None

    def __init__(self, sandbox: Sandbox, owned: ExitStack) -> None:
        if not (found := shutil.which(self._command)):
            raise ToolMissing(f"{self._command} is not installed.")
        if Path(found).resolve().name == "ccache":  # It could not reach its cache from here.
            found = f"/usr/bin/{self._command}"
        self._compiler = Path(found).resolve()
        prefix = self._compiler.parent.parent
        self.readable = tuple(prefix / d for d in ("bin", "include", "lib", "lib64", "libexec"))
        super().__init__(sandbox, owned)
        self._home = owned.enter_context(scratch_directory())

    def has_rivals(self, own: Layout, assignment: Assignment) -> bool:
        return sum(bool(_MAIN.search(_COMMENT.sub(" ", file.text))) for file in own) > 1

    def lacks_library(self, diagnostic: Diagnostic, code: str) -> bool:
        """Not for `#include "own.h"`, though gcc uses the same words of it."""
        header = _NO_HEADER.fullmatch(diagnostic.message)
        return bool(header and f"<{header[1]}>" in code)

    @staticmethod
    def includes(code: str, name: str) -> bool:
        base = re.escape(Path(name).name)
        return bool(re.search(rf'#\s*include\s*"(?:[^"\n]*/)?{base}"', code))

    def fingerprint(self, files: Layout, assignment: Assignment, restored: Renaming) -> str:
        with workplace() as directory:
            texts = self._assembly(files, assignment, directory)
        return fingerprint_of(assembly.normalise(texts, restored))

    def _assembly(self, files: Layout, assignment: Assignment, directory: Path) -> list[str]:
        units = self._write_units(files, assignment.prelude, directory)
        flags = (*self._flags(files, assignment, repeated=True), *_header_folders(files))

        def assemble(*more: str) -> list[str]:
            commands = ((*flags, *more, "-g0", "-fno-lto", "-S", "-o-", unit) for unit in units)
            return [self._compile(c, files, directory).decode("latin-1") for c in commands]

        texts = assemble() if any("main" in file.text for file in files) else []
        if not any(map(assembly.defines_main, texts)):
            # Nothing calls the methods of a bare class, so they would not be emitted.
            if self._emit_own_inlines and len(files) == 1:
                self._write_units(files, assignment.prelude, directory, self._emit_own_inlines)
                texts = assemble("-fkeep-static-functions")
            else:
                texts = assemble("-fkeep-inline-functions", "-fkeep-static-functions")
        return texts

    def build(self, files: Layout, assignment: Assignment, directory: Path) -> Executable:
        units = self._write_units(files, assignment.prelude, directory)
        flags = (*self._flags(files, assignment, repeated=False), *_header_folders(files))
        program = directory / "program"
        try:
            self._compile((*units, *flags, "-lm", "-o", program.name), files, directory)
        except DoesNotCompile as failure:
            if assignment.tests or _NO_MAIN not in failure.diagnostics:
                raise
        else:
            program.chmod(0o755)  # The linker may not, in the sandbox.
        return Executable(lambda _: (str(program),), self.readable, out_of_memory=b"std::bad_alloc")

    def _flags(self, files: Layout, assignment: Assignment, *, repeated: bool) -> tuple[str, ...]:
        """`repeated` says that the same program is going to be compiled several times."""
        flags = assignment.build.get("c_flags", ())
        strict = {"-Werror", "-pedantic-errors"} & set(flags)
        return ("-std=gnu17", *(() if strict else self._leniency), *flags)

    @cached_property
    def _leniency(self) -> tuple[str, ...]:
        """gcc 14 made errors of implicit int and its kin, and added a flag to undo that."""
        trial = ("-Werror", "-fpermissive", "-fsyntax-only", "-xc", "/dev/null")
        with scratch_directory() as directory:
            return ("-fpermissive",) if self._run(trial, directory).succeeded else ()

    def _write_units(
        self, files: Layout, prelude: str, directory: Path, heading: str = LINE_ONE
    ) -> list[str]:
        """Copy each unit to a name of ours: on a command line, `@x` and `-x` have meanings."""
        write_files(files, directory / "source")
        units = []
        for number, file in enumerate(translation_units(files)):
            unit = f"source/{file.path.parent}/.unit{number}{self._suffix}"
            text = f"{prelude}\n{heading.format(file.path)}\n{file.text}\n"
            write(directory / unit, encode(text))
            units.append(unit)
        return units

    def _compile(self, arguments: Sequence[str], files: Layout, directory: Path) -> bytes:
        ran = self._run(arguments, directory)
        reject_if_over_limit(ran)
        if not ran.succeeded:
            raise DoesNotCompile(*_diagnostics(ran.stderr.decode(errors="replace"), files))
        return ran.stdout

    def _run(self, arguments: Sequence[str], directory: Path) -> Completed:
        hand_over(directory)
        argv = (str(self._compiler), "-pipe", "-fdiagnostics-color=never", *arguments)
        readable = (self._home, *self.readable)
        # Plain quotes in messages, and a __DATE__ and __TIME__ that never change.
        environment = {"LC_ALL": "C", "SOURCE_DATE_EPOCH": "0"}
        return self.sandbox.run(Job(argv, directory, readable, environment, COMPILER_LIMITS))


def translation_units(files: Layout) -> list[Placed]:
    """The sources, less those that another includes, and less every `main` but one."""
    code = {file: _COMMENT.sub(" ", file.text) for file in files}
    included = {name for text in code.values() for name in _INCLUDED.findall(text)}
    sources = [file for file in files if file.is_source]
    units = [file for file in sources if file.path.name not in included] or sources or [*files]
    mains = [file for file in units if _MAIN.search(code[file])]
    return [file for file in units if file not in mains or file is entry_point(mains)]


def _header_folders(files: Layout) -> list[str]:
    folders = {file.path.parent for file in files if file.is_header}
    return [f"-iquotesource/{folder}" for folder in sorted(folders)]


def _diagnostics(report: str, files: Layout) -> list[Diagnostic]:
    names = {Path(file.path): file.name for file in files}
    placed = [
        Diagnostic(name, int(line), message)
        if (name := names.get(Path(path.removeprefix("source/"))) or names.get(Path(path)))
        else Diagnostic("", 0, message)
        for path, line, message in _ERROR.findall(report)
    ]
    messages = dict.fromkeys(_PLACELESS_ERROR.findall(report) or [report.strip()[-500:]])
    return placed or [Diagnostic("", 0, message) for message in messages]
