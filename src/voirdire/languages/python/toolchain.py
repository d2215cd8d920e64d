"""Compile and start Python programs, through the guest scripts."""

import json
import marshal
import py_compile
import re
import sys
import threading
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from voirdire.core.assignment import Assignment, CallTest, CommandTest, SingleTest
from voirdire.core.errors import InputError, ToolMissing
from voirdire.languages.python import entry, forgiving, parsing
from voirdire.languages.python.interpreter import copy_interpreter
from voirdire.languages.python.packages import copy_packages
from voirdire.sandbox import Job, Sandbox, hand_over, large_scratch_directory
from voirdire.sandbox.policy import SYSTEM_PATH
from voirdire.testing.evidence import Diagnostic
from voirdire.testing.layout import (
    SOURCE_FOLDER,
    Layout,
    Placed,
    encode,
    standard_input,
    write,
    write_files,
)
from voirdire.testing.servers import SERVER_LIMITS, ServerCrashed, Servers
from voirdire.testing.toolchain import (
    COMPILER_LIMITS,
    Command,
    DoesNotCompile,
    Executable,
    Invocation,
    Renaming,
    Toolchain,
    system_command,
)

_CODING_LINE = re.compile(r"\A((?:[ \t\f]*(?:#.*)?\r?\n)??[ \t\f]*#.*?coding[:=][ \t]*)[-\w.]+")
_REPORT = ".voirdire-report.xml"
_PACKAGE_LIMITS = replace(COMPILER_LIMITS, disk_mb=1 << 14, files=1 << 20)


class PythonToolchain(Toolchain):
    checks_memory = True
    seeds = ("PYTHONHASHSEED",)
    uses_system_libraries = False
    has_rivals = staticmethod(entry.has_rivals)
    remedies = staticmethod(forgiving.remedies)
    signatures = staticmethod(parsing.signatures)

    def __init__(self, sandbox: Sandbox, owned: ExitStack) -> None:
        super().__init__(sandbox, owned)
        self._home = owned.enter_context(large_scratch_directory())
        try:
            for guest in Path(__file__).parent.glob("guest_*.py"):
                py_compile.compile(str(guest), str(self._home / f"{guest.stem}.pyc"), doraise=True)
            interpreter = copy_interpreter(self._home)
        except OSError as error:
            raise ToolMissing(f"Python could not be copied for the sandbox: {error}") from error
        self._python = (str(interpreter.executable), "-Ps", "-Xutf8", "-Wignore")
        self._environment = {
            **interpreter.environment,
            "PYTHONHASHSEED": "0",
            "PYTHONDONTWRITEBYTECODE": "1",
            "OMP_NUM_THREADS": "1",  # Or numpy starts a thread for each core.
        }
        self._compilers = Servers(sandbox, self._compiler_in, owned)
        self._owned = owned
        self._packages: dict[tuple[str, ...], Path] = {}
        self._lock = threading.Lock()

    def fingerprint(self, files: Layout, assignment: Assignment, restored: Renaming) -> str:
        return self._compile(files, assignment, dict(restored))

    def build(self, files: Layout, assignment: Assignment, directory: Path) -> Executable:
        self._compile(files, assignment, None)
        files = [replace(f, text=_as_utf8(f.text)) if f.is_source else f for f in files]
        prelude = directory / "prelude.py"
        if assignment.tests:
            write_files(files, directory / SOURCE_FOLDER)
            write(prelude, encode(_as_utf8(assignment.prelude)))

        guest = (*self._python, "-S", f"{self._home}/guest_run.pyc", str(prelude))

        def arguments(test: SingleTest) -> tuple[str, ...]:
            call = (test.call,) if isinstance(test, CallTest) else ()
            start = entry.choose(_sources(files), *call)
            return str(directory / SOURCE_FOLDER / start.path), *call

        def batch(tests: Sequence[SingleTest]) -> Invocation:
            return guest, marshal.dumps([(arguments(t), standard_input(t)) for t in tests])

        return Executable(
            lambda test: (*guest, *arguments(test)),
            *self._runtime(assignment.build.get("python_packages", ())),
            uncaught_exception=b"Traceback (most recent call last)",
            out_of_memory=b"\nMemoryError",
            batch=batch,
        )

    def command(
        self,
        test: CommandTest,
        files: Layout,
        reference: Layout,
        assignment: Assignment,
        directory: Path,
    ) -> Command:
        packages, report = assignment.build.get("python_packages", ()), None
        match test.command:
            case ["pytest", *arguments] | ["python" | "python3", "-m", "pytest", *arguments]:
                packages, report = (*packages, "pytest"), _REPORT
                argv = (
                    *(*self._python, f"{self._home}/guest_pytest.pyc"),
                    *(str(assignment.run.cpu_seconds), "-q", "--tb=short", *arguments),
                    *("--continue-on-collection-errors", "--maxfail=0", "--rootdir=."),
                    f"--junitxml={report}",
                )
            case ["python" | "python3", *arguments]:
                argv = (*self._python, *arguments)
            case _:
                argv = system_command(test.command)
        readable, environment = self._runtime(packages)
        environment["PATH"] = f"{self._home}/bin:{SYSTEM_PATH}"
        if not report:
            environment["PYTHONPATH"] = ":".join((*map(str, readable[1:]), "."))
        installed = (path.stem for folder in readable[1:] for path in folder.iterdir())
        libraries = {*sys.stdlib_module_names, *installed} - set(map(_module, reference))
        prelude = f"{assignment.prelude}\n" if assignment.prelude else ""
        files = [
            replace(file, text=_as_utf8(prelude + file.text)) if file.is_source else file
            for file in files
            if _module(file) not in libraries
        ]
        return Command(argv, files, readable, environment, report)

    def _runtime(self, packages: tuple[str, ...]) -> tuple[tuple[Path, ...], dict[str, str]]:
        """What a program with these packages may read, and its environment."""
        if not packages:
            return (self._home,), {**self._environment}
        with self._lock:
            if packages not in self._packages:
                self._packages[packages] = self._install(packages)
        directory = self._packages[packages]
        return (self._home, directory), {**self._environment, "PYTHONPATH": str(directory)}

    def _install(self, packages: tuple[str, ...]) -> Path:
        directory = self._owned.enter_context(large_scratch_directory())
        modules = copy_packages(packages, directory)
        hand_over(directory)
        # One import shows that they work here, and leaves bytecode so that no test pays for it.
        argv = (*self._python, "-c", "\n".join(f"import {name}" for name in sorted(modules)))
        changes = {"PYTHONPATH": str(directory), "PYTHONDONTWRITEBYTECODE": ""}
        job = Job(argv, directory, (self._home,), self._environment | changes, _PACKAGE_LIMITS)
        if not (ran := self.sandbox.run(job)).succeeded:
            reason = ran.stderr.decode(errors="replace")[-300:].strip()
            raise ToolMissing(f"{', '.join(packages)} cannot be imported in the sandbox: {reason}")
        return directory

    def _compiler_in(self, directory: Path) -> Job:
        argv = (*self._python, "-S", f"{self._home}/guest_compile.pyc")
        return Job(argv, directory, (self._home,), self._environment, SERVER_LIMITS)

    def _compile(self, files: Layout, assignment: Assignment, restored: Renaming | None) -> str:
        """The program's normal form, if `restored` is given."""
        modules = _sources(files)
        calls = "\n".join(t.call.strip() for t in assignment.tests if isinstance(t, CallTest))
        sources = [assignment.prelude, *(file.text for file in modules), calls]
        try:
            reply = self._ask(sources, restored)
        except ServerCrashed as error:
            self._ask([], None)  # If this fails too, the fault is ours.
            raise DoesNotCompile(Diagnostic("", 0, "too complex to compile")) from error
        diagnostics = []
        for index, line, message in reply["errors"]:
            if not 1 <= index <= len(modules):
                raise InputError(f"The prelude or a test of {assignment.id} is wrong: {message}")
            diagnostics.append(Diagnostic(modules[index - 1].name, line, message))
        if diagnostics:
            raise DoesNotCompile(*diagnostics)
        return str(reply["form"])

    def _ask(self, sources: list[str], restored: Renaming | None) -> Any:
        request = json.dumps({"sources": sources, "restored": restored})
        return json.loads(self._compilers.ask([request], replies=1)[0][0])


def _module(file: Placed) -> str:
    return file.path.parts[0].removesuffix(".py")


def _as_utf8(source: str) -> str:
    return _CODING_LINE.sub(r"\1utf-8", source)


def _sources(files: Layout) -> list[Placed]:
    if sources := [file for file in files if file.is_source]:
        return sources
    raise DoesNotCompile(Diagnostic("", 0, "there is no Python file"))
