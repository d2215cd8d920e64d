"""Compile and start Python programs, through the two guest scripts."""

import json
import py_compile
import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from voirdire.core.assignment import Assignment, CallTest, Test
from voirdire.core.errors import InputError, ToolMissing
from voirdire.execution.evidence import Diagnostic
from voirdire.execution.layout import Placed, encode, entry_point, write, write_files
from voirdire.execution.python.interpreter import copy_interpreter
from voirdire.execution.toolchain import (
    COMPILER_LIMITS,
    DoesNotCompile,
    Executable,
    digest,
    reject_if_over_limit,
)
from voirdire.sandbox import Job, Sandbox, SandboxError, scratch_directory

_CODING_LINE = re.compile(r"\A((?:[ \t\f]*(?:#.*)?\r?\n)??[ \t\f]*#.*?coding[:=][ \t]*)[-\w.]+")
_IMPORT_LINE = re.compile(r"^[ \t]*(?:import|from)\b.*", re.MULTILINE)


class Python:
    empty_program: ClassVar[str] = ""

    def __init__(self, sandbox: Sandbox, owned: ExitStack) -> None:
        self._sandbox = sandbox
        self._home = owned.enter_context(scratch_directory())
        try:
            for guest in Path(__file__).parent.glob("guest_*.py"):
                py_compile.compile(str(guest), str(self._home / f"{guest.stem}.pyc"), doraise=True)
            interpreter = copy_interpreter(self._home)
        except OSError as error:
            raise ToolMissing(f"Python could not be copied for the sandbox: {error}") from error
        self._python = (str(interpreter.executable), "-BPs", "-Xutf8", "-Wignore")
        self._environment = {**interpreter.environment, "PYTHONHASHSEED": "0"}

    def fingerprint(
        self,
        files: Sequence[Placed],
        assignment: Assignment,
        restored: Mapping[str, str],
        directory: Path,
    ) -> str:
        return digest(self._compile(files, assignment, dict(restored), directory))

    def build(self, files: Sequence[Placed], assignment: Assignment, directory: Path) -> Executable:
        self._compile(files, assignment, None, directory)
        files = [replace(f, text=_as_utf8(f.text)) if f.is_source else f for f in files]
        write_files(files, directory / "source")
        prelude = directory / "prelude.py"
        write(prelude, encode(_as_utf8(assignment.prelude)))

        def argv(test: Test) -> tuple[str, ...]:
            call = (test.call,) if isinstance(test, CallTest) else ()
            entry = directory / "source" / _entry(_sources(files), *call).path
            return (*self._python, f"{self._home}/guest_run.pyc", str(prelude), str(entry), *call)

        return Executable(
            argv,
            (self._home,),
            self._environment,
            uncaught_exception=b"Traceback (most recent call last)",
            out_of_memory=b"\nMemoryError",
        )

    def _compile(
        self,
        files: Sequence[Placed],
        assignment: Assignment,
        restored: dict[str, str] | None,
        directory: Path,
    ) -> str:
        """The program's normal form, if `restored` is given."""
        modules = _sources(files)
        calls = "\n".join(t.call.strip() for t in assignment.tests if isinstance(t, CallTest))
        sources = [assignment.prelude, *(file.text for file in modules), calls]
        argv = (*self._python, "-S", f"{self._home}/guest_compile.pyc")
        job = Job(argv, directory, (self._home,), self._environment, COMPILER_LIMITS)
        ran = self._sandbox.run(job, encode(json.dumps({"sources": sources, "restored": restored})))
        reject_if_over_limit(ran)
        if not ran.succeeded:
            raise SandboxError(f"Python failed: {ran.stderr.decode(errors='replace')[-300:]}")
        reply = json.loads(ran.stdout)
        diagnostics = []
        for index, line, message in reply["errors"]:
            if not 1 <= index <= len(modules):
                raise InputError(f"The prelude or a test of {assignment.id} is wrong: {message}")
            diagnostics.append(Diagnostic(modules[index - 1].name, line, message))
        if diagnostics:
            raise DoesNotCompile(*diagnostics)
        return str(reply["form"])


def _as_utf8(source: str) -> str:
    return _CODING_LINE.sub(r"\1utf-8", source)


def _sources(files: Sequence[Placed]) -> list[Placed]:
    if sources := [file for file in files if file.is_source]:
        return sources
    raise DoesNotCompile(Diagnostic("", 0, "there is no Python file"))


def _entry(sources: list[Placed], call: str = "") -> Placed:
    """The file that defines what is called, or else one that no other imports."""
    called = set(re.findall(r"\w+", call))
    defining = [
        f for f in sources if called & set(re.findall(r"(?m)^(?:def|class) +(\w+)", f.text))
    ]
    imported = {
        word
        for file in sources
        for word in re.findall(r"\w+", " ".join(_IMPORT_LINE.findall(file.text)))
        if word != file.path.stem
    }
    roots = [file for file in sources if file.path.stem not in {*imported, "__init__"}]
    guarded = [file for file in roots if "__main__" in file.text or file.path.stem == "main"]
    return entry_point(defining or guarded or roots or sources)
