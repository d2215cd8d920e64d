"""Compile and start Java programs."""

import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import ClassVar
from zipfile import ZipFile

from voirdire.core.assignment import Assignment
from voirdire.execution.evidence import Diagnostic
from voirdire.execution.java.classfile import ClassFile
from voirdire.execution.java.compiler import Compilers, Jdk
from voirdire.execution.java.normal_form import normal_form
from voirdire.execution.layout import Placed, entry_point
from voirdire.execution.toolchain import DoesNotCompile, Executable, digest
from voirdire.sandbox import Sandbox

_COMMENT = r"//[^\r\n]*|/\*[\s\S]*?\*/"
_PACKAGE = re.compile(rf"(?>\s|{_COMMENT})*+package\s[^;]+;")
_PUBLIC_TYPE = re.compile(r"^public\s+(?:\w+\s+)*?(?:class|interface|enum|record)\s+(\w+)", re.M)
_JVM_MEMORY_MB = 192


class Java:
    empty_program: ClassVar[str] = "class Main { public static void main(String[] a) {} }"

    def __init__(self, sandbox: Sandbox, owned: ExitStack) -> None:
        self._jdk = Jdk.find()
        self._compilers = Compilers(sandbox, self._jdk, owned)

    def fingerprint(
        self,
        files: Sequence[Placed],
        assignment: Assignment,
        restored: Mapping[str, str],
        directory: Path,
    ) -> str:
        classes = [ClassFile(content) for _, _, content in self._compile(files, assignment)]
        return digest(normal_form(classes, restored))

    def build(self, files: Sequence[Placed], assignment: Assignment, directory: Path) -> Executable:
        classes = self._compile(files, assignment)
        # In an archive, a class's name need not be a name that the file system takes.
        with ZipFile(jar := directory / "program.jar", "w") as archive:
            for _, name, content in classes:
                archive.writestr(f"{name.replace('.', '/')}.class", content)
        java = self._jdk.java(heap_mb=assignment.run.memory_mb)
        main = _main_class(classes)
        return Executable(
            lambda _: (*java, "-cp", str(jar), main),
            self._jdk.readable,
            self._jdk.environment,
            uncaught_exception=b"Exception in thread",
            out_of_memory=b"java.lang.OutOfMemoryError",
            runtime_memory_mb=_JVM_MEMORY_MB,
        )

    def _compile(
        self, files: Sequence[Placed], assignment: Assignment
    ) -> list[tuple[Placed, str, bytes]]:
        """Each class's source, name and bytes."""
        sources = _sources(files)
        errors, classes = self._compilers.compile(
            (*assignment.build.java_flags, "-g:none", "-proc:none"),
            [_with_prelude(file.text, assignment.prelude) for file in sources],
        )
        if errors:
            raise DoesNotCompile(
                *(
                    Diagnostic(
                        sources[source].name if source >= 0 else "", int(line), text.decode()
                    )
                    for source, line, text in errors
                )
            )
        return [(sources[source], name, content) for source, name, content in classes]


def _sources(files: Sequence[Placed]) -> list[Placed]:
    """A student's class replaces the starter's, whatever its file is called."""
    own = {name for f in files if not f.is_starter for name in _PUBLIC_TYPE.findall(f.text)}
    return [
        file
        for file in files
        if file.is_source
        and file.path.stem != "module-info"
        and not (file.is_starter and file.path.stem in own)
    ]


def _with_prelude(text: str, prelude: str) -> str:
    """Imports go after the package, and on its line, so that no line moves."""
    start = package.end() if (package := _PACKAGE.match(text)) else 0
    return text[:start] + " ".join(re.sub(_COMMENT, " ", prelude).split()) + text[start:]


def _main_class(classes: Sequence[tuple[Placed, str, bytes]]) -> str:
    mains = [(file, name) for file, name, content in classes if ClassFile(content).has_main]
    if not mains:
        return "Main"  # It fails to start, as it would for the student.
    entry = entry_point([file for file, _ in mains])
    preferred = {*_PUBLIC_TYPE.findall(entry.text), entry.path.stem, "Main"}
    names = [name for file, name in mains if file is entry]
    return min(names, key=lambda name: name.rpartition(".")[2] not in preferred)
