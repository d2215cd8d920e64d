"""Compile and link with gcc and g++."""

import re
import shutil
import threading
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from voirdire.core.assignment import Assignment, CommandTest
from voirdire.core.errors import ToolMissing
from voirdire.core.program import HEADER_SUFFIXES
from voirdire.sandbox import Completed, Job, Sandbox, hand_over, scratch_directory
from voirdire.testing.evidence import Diagnostic
from voirdire.testing.layout import (
    Placed,
    encode,
    entry_point,
    write,
    write_files,
)
from voirdire.testing.native import assembly
from voirdire.testing.native.includes import leading_headers
from voirdire.testing.toolchain import (
    COMPILER_LIMITS,
    Command,
    DoesNotCompile,
    Executable,
    fingerprint_of,
    reject_if_over_limit,
    system_command,
    workplace,
)

_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_MAIN = re.compile(r"^[\w \t]*\bmain\s*\([^()]*\)\s*\{", re.MULTILINE)
_INCLUDED = re.compile(r'^[ \t]*#\s*include\s*"(?:[^"\n]*/)?([^"\n]+)"', re.MULTILINE)
_ERROR = re.compile(r"^(.+?):(\d+):(?:\d+:)? (?:fatal )?error: (.*)$", re.MULTILINE)
_PLACELESS_ERROR = re.compile(r"(?:undefined reference|multiple definition|error: (?!ld ret)).*")
_LINE_ONE = '#line 1 "{}"'
# Emits one file's inline functions. The flag for that emits the library's too, five times slower.
_EMIT_OWN_INLINES = f'#pragma implementation "own"\n{_LINE_ONE}\n#pragma interface "own"\n#line 1'
_EVERYTHING = "bits/stdc++.h"
_LEADING = "leading.hpp"
_BUILDS_THAT_PAY_FOR_PRECOMPILING = 3
_MOST_PRECOMPILED = 16  # Each takes 30 to 100 MB of disk.

_Recipe = tuple[tuple[str, ...], frozenset[str]]
"""Flags and headers."""


class _Gcc(ABC):
    empty_program: ClassVar[str] = "int main(void) { return 0; }\n"
    checks_memory: ClassVar[bool] = False
    seeds: ClassVar[tuple[str, ...]] = ()
    _command: ClassVar[str]
    _suffix: ClassVar[str]

    def __init__(self, sandbox: Sandbox, owned: ExitStack) -> None:
        if not (found := shutil.which(self._command)):
            raise ToolMissing(f"{self._command} is not installed.")
        if Path(found).resolve().name == "ccache":  # It could not reach its cache from here.
            found = f"/usr/bin/{self._command}"
        self._compiler = Path(found).resolve()
        self._sandbox = sandbox
        self._home = owned.enter_context(scratch_directory())

    def has_rivals(self, own: Sequence[Placed], assignment: Assignment) -> bool:
        return sum(bool(_MAIN.search(_COMMENT.sub(" ", file.text))) for file in own) > 1

    def fingerprint(
        self, files: Sequence[Placed], assignment: Assignment, restored: Mapping[str, str]
    ) -> str:
        with workplace() as directory:
            return fingerprint_of(
                assembly.normalise(self._assembly(files, assignment, directory), restored)
            )

    def _assembly(
        self, files: Sequence[Placed], assignment: Assignment, directory: Path
    ) -> list[str]:
        units = self._write_units(files, assignment.prelude, directory)
        flags = (*self._flags(files, assignment, repeated=True), *_header_folders(files))

        def assemble(*more: str) -> list[str]:
            commands = ((*flags, *more, "-g0", "-fno-lto", "-S", "-o-", unit) for unit in units)
            return [self._compile(c, files, directory).decode("latin-1") for c in commands]

        texts = assemble() if any("main" in file.text for file in files) else []
        if not any(map(assembly.defines_main, texts)):
            # Nothing calls the methods of a bare class, so they would not be emitted.
            if isinstance(self, Cpp) and len(files) == 1:
                self._write_units(files, assignment.prelude, directory, _EMIT_OWN_INLINES)
                texts = assemble("-fkeep-static-functions")
            else:
                texts = assemble("-fkeep-inline-functions", "-fkeep-static-functions")
        return texts

    def build(self, files: Sequence[Placed], assignment: Assignment, directory: Path) -> Executable:
        units = self._write_units(files, assignment.prelude, directory)
        flags = (*self._flags(files, assignment, repeated=False), *_header_folders(files))
        program = directory / "program"
        try:
            self._compile((*units, *flags, "-lm", "-o", program.name), files, directory)
        except DoesNotCompile as failure:
            if assignment.tests or not any(map(_is_missing_main, failure.diagnostics)):
                raise
        else:
            program.chmod(0o755)  # The linker may not, in the sandbox.
        return Executable(
            lambda _: (str(program),), self._installation(), out_of_memory=b"std::bad_alloc"
        )

    def command(
        self,
        test: CommandTest,
        files: Sequence[Placed],
        reference: Sequence[Placed],
        assignment: Assignment,
        directory: Path,
    ) -> Command:
        return Command(system_command(test.command), files, self._installation())

    @abstractmethod
    def _flags(
        self, files: Sequence[Placed], assignment: Assignment, *, repeated: bool
    ) -> tuple[str, ...]:
        """`repeated` says that the same program is going to be compiled several times."""

    def _write_units(
        self, files: Sequence[Placed], prelude: str, directory: Path, heading: str = _LINE_ONE
    ) -> list[str]:
        """Copy each unit to a name of ours: on a command line, `@x` and `-x` have meanings."""
        write_files(files, directory / "source")
        units = []
        for number, file in enumerate(_translation_units(files)):
            unit = f"source/{file.path.parent}/.unit{number}{self._suffix}"
            text = f"{prelude}\n{heading.format(file.path)}\n{file.text}\n"
            write(directory / unit, encode(text))
            units.append(unit)
        return units

    def _compile(self, arguments: Sequence[str], files: Sequence[Placed], directory: Path) -> bytes:
        ran = self._run(arguments, directory)
        reject_if_over_limit(ran)
        if not ran.succeeded:
            raise DoesNotCompile(*_diagnostics(ran.stderr.decode(errors="replace"), files))
        return ran.stdout

    def _run(self, arguments: Sequence[str], directory: Path) -> Completed:
        hand_over(directory)
        argv = (str(self._compiler), "-pipe", "-fdiagnostics-color=never", *arguments)
        readable = (self._home, *self._installation())
        # Plain quotes in messages, and a __DATE__ and __TIME__ that never change.
        environment = {"LC_ALL": "C", "SOURCE_DATE_EPOCH": "0"}
        return self._sandbox.run(Job(argv, directory, readable, environment, COMPILER_LIMITS))

    def _installation(self) -> tuple[Path, ...]:
        prefix = self._compiler.parent.parent
        return tuple(prefix / part for part in ("bin", "include", "lib", "lib64", "libexec"))


class C(_Gcc):
    _command = "gcc"
    _suffix = ".c"

    def _flags(
        self, files: Sequence[Placed], assignment: Assignment, *, repeated: bool
    ) -> tuple[str, ...]:
        strict = {"-Werror", "-pedantic-errors"} & set(assignment.build.c_flags)
        return ("-std=gnu17", *(() if strict else self._leniency), *assignment.build.c_flags)

    @cached_property
    def _leniency(self) -> tuple[str, ...]:
        """gcc 14 made errors of implicit int and its kin, and added a flag to undo that."""
        trial = ("-Werror", "-fpermissive", "-fsyntax-only", "-xc", "/dev/null")
        with scratch_directory() as directory:
            return ("-fpermissive",) if self._run(trial, directory).succeeded else ()


class Cpp(_Gcc):
    _command = "g++"
    _suffix = ".cpp"

    def __init__(self, sandbox: Sandbox, owned: ExitStack) -> None:
        super().__init__(sandbox, owned)
        self._requests: Counter[_Recipe] = Counter()
        self._precompiled: dict[_Recipe, Path] = {}
        self._lock = threading.Lock()

    def _flags(
        self, files: Sequence[Placed], assignment: Assignment, *, repeated: bool
    ) -> tuple[str, ...]:
        flags = ("-std=gnu++17", *assignment.build.cpp_flags)
        texts = [f"{assignment.prelude}\n{file.text}" for file in _translation_units(files)]
        if any(_EVERYTHING in text for text in (*texts, *(file.text for file in files))):
            # Found only where the program asks for it, so it supplies nothing that was forgotten.
            found = self._precompiled_in((flags, frozenset([_EVERYTHING])), repeated=repeated)
            return (*flags, f"-I{found}") if found else flags
        # Forced on the program, so it holds just what every unit begins by including anyway.
        headers = frozenset.intersection(*map(leading_headers, texts))
        if repeated:  # Too few times to pay for a set of its own, but nearly all share this one.
            headers &= {"iostream"}
        found = self._precompiled_in((flags, headers), repeated=repeated) if headers else None
        return (*flags, "-include", str(found / _LEADING)) if found else flags

    def _precompiled_in(self, recipe: _Recipe, *, repeated: bool) -> Path | None:
        with self._lock:
            self._requests[recipe] += 1
            # All fingerprints use it, or none: the output need not be the same with and without.
            pays = repeated or self._requests[recipe] >= _BUILDS_THAT_PAY_FOR_PRECOMPILING
            has_room = len(self._precompiled) < _MOST_PRECOMPILED or repeated
            if pays and has_room and recipe not in self._precompiled:
                self._precompiled[recipe] = self._precompile(*recipe)
            return self._precompiled.get(recipe)

    def _precompile(self, flags: tuple[str, ...], headers: frozenset[str]) -> Path:
        """If this fails, or does not suit a program, gcc goes on to the real headers."""
        directory = self._home / str(len(self._precompiled))
        write(directory / _LEADING, encode("".join(f"#include <{h}>\n" for h in sorted(headers))))
        precompiled = directory / f"{_LEADING}.gch"
        if _EVERYTHING in headers:
            forward = f"#pragma GCC system_header\n#include_next <{_EVERYTHING}>\n"
            write(directory / _EVERYTHING, encode(forward))
            precompiled = directory / f"{_EVERYTHING}.gch"
        if not self._run((*flags, "-c", _LEADING, "-o", str(precompiled)), directory).succeeded:
            precompiled.unlink(missing_ok=True)
        return directory


def _translation_units(files: Sequence[Placed]) -> list[Placed]:
    """The sources, less those that another includes, and less every `main` but one."""
    code = {file: _COMMENT.sub(" ", file.text) for file in files}
    included = {name for text in code.values() for name in _INCLUDED.findall(text)}
    sources = [file for file in files if file.is_source]
    units = [file for file in sources if file.path.name not in included] or sources or [*files]
    mains = [file for file in units if _MAIN.search(code[file])]
    return [file for file in units if file not in mains or file is entry_point(mains)]


def _header_folders(files: Sequence[Placed]) -> list[str]:
    folders = {file.path.parent for file in files if file.path.suffix in HEADER_SUFFIXES}
    return [f"-iquotesource/{folder}" for folder in sorted(folders)]


def _is_missing_main(diagnostic: Diagnostic) -> bool:
    return diagnostic == Diagnostic("", 0, "undefined reference to `main'")


def _diagnostics(report: str, files: Sequence[Placed]) -> list[Diagnostic]:
    names = {Path(file.path): file.name for file in files}
    placed = [
        Diagnostic(name, int(line), message)
        if (name := names.get(Path(path.removeprefix("source/"))) or names.get(Path(path)))
        else Diagnostic("", 0, message)
        for path, line, message in _ERROR.findall(report)
    ]
    messages = dict.fromkeys(_PLACELESS_ERROR.findall(report) or [report.strip()[-500:]])
    return placed or [Diagnostic("", 0, message) for message in messages]
