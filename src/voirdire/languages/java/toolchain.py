"""Compile and start Java programs."""

import re
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

from voirdire.core.assignment import Assignment, CommandTest
from voirdire.languages.java.classfile import ClassFile, normal_form
from voirdire.languages.java.compiler import Compilers, Jdk
from voirdire.sandbox import Sandbox
from voirdire.testing.evidence import Diagnostic
from voirdire.testing.layout import SOURCE_FOLDER, Layout, Placed, entry_point
from voirdire.testing.suite.staging import instructors_files
from voirdire.testing.toolchain import (
    Command,
    DoesNotCompile,
    Executable,
    Renaming,
    Toolchain,
    fingerprint_of,
    system_command,
)

_COMMENT = r"//[^\r\n]*|/\*[\s\S]*?(?:\*/|\Z)"
_PACKAGE = re.compile(rf"(?>\s|{_COMMENT})*+package\s[^;]+;")
_PUBLIC_TYPE = re.compile(r"^public\s+(?:\w+\s+)*?(?:class|interface|enum|record)\s+(\w+)", re.M)
_MAIN = re.compile(r"\bvoid\s+main\s*\(")
_IMPORT = r"import\s+(?:static\s+)?"
_IMPORTED_PACKAGE = re.compile(r"import\s+([\w.]+)\.\*")
# Not java.*, which is all here: a missing one is a misspelling.
_NO_PACKAGE = re.compile(r"package (?!java\.)(\S+) does not exist")
_JVM_MEMORY_MB = 192
_JVM_SECONDS = 1
_PROGRAM = "program.jar"

type Classes = list[tuple[Placed, str, bytes]]
"""The source, the name and the bytes of each."""


class JavaToolchain(Toolchain):
    checks_memory = True
    uses_system_libraries = False

    def __init__(self, sandbox: Sandbox, owned: ExitStack) -> None:
        super().__init__(sandbox, owned)
        self._jdk = Jdk()
        self._compilers = Compilers(sandbox, self._jdk, owned)
        self.readable = self._compilers.readable

    def has_rivals(self, own: Layout, assignment: Assignment) -> bool:
        texts = [re.sub(_COMMENT, " ", file.text) for file in own]
        types = [name for text in texts for name in _PUBLIC_TYPE.findall(text)]
        mains = sum(bool(_MAIN.search(text)) for text in texts)
        return len(set(types)) < len(types) or (mains > 1 and assignment.starts_programs)

    def lacks_library(self, diagnostic: Diagnostic, code: str) -> bool:
        """Not for `system.out`, though javac uses the same words of it."""
        package = _NO_PACKAGE.fullmatch(diagnostic.message)
        return bool(package and re.search(rf"{_IMPORT}{re.escape(package[1])}\.", code))

    def fingerprint(self, files: Layout, assignment: Assignment, restored: Renaming) -> str:
        classes = [ClassFile(content) for _, _, content in self._compile(files, assignment)]
        return fingerprint_of(normal_form(classes, restored))

    def build(self, files: Layout, assignment: Assignment, directory: Path) -> Executable:
        classes = self._compile(files, assignment)
        classpath = self._classpath(classes, assignment, directory)
        java = self._jdk.java(heap_mb=assignment.run.memory_mb)
        main = _main_class(classes)
        return Executable(
            lambda _: (*java, "-cp", classpath, main),
            self.readable,
            self._jdk.environment,
            uncaught_exception=b"Exception in thread",
            out_of_memory=b"java.lang.OutOfMemoryError",
            runtime_memory_mb=_JVM_MEMORY_MB,
            runtime_seconds=_JVM_SECONDS,
        )

    def command(
        self,
        test: CommandTest,
        files: Layout,
        reference: Layout,
        assignment: Assignment,
        directory: Path,
    ) -> Command:
        tests = [replace(f, is_source=f.path.suffix == ".java") for f in instructors_files(test)]
        impostors = self._impostors(files, tests, assignment)
        files = [file for file in files if file not in impostors]
        classes = self._compile((*files, *tests), assignment)
        classpath = self._classpath(classes, assignment, directory)
        match test.command:
            case ["junit", *arguments]:
                launch = ("org.junit.platform.console.ConsoleLauncher", "--reports-dir=reports")
                chosen = arguments or [f"--scan-classpath={directory / _PROGRAM}", "-n", ".*"]
                argv = (*self._jdk.java(assignment.run.memory_mb), *launch, *chosen)
            case ["java", *arguments]:
                argv = (*self._jdk.java(assignment.run.memory_mb), *arguments)
            case _:
                argv = system_command(test.command)
        return Command(argv, files, self.readable, self._jdk.environment | {"CLASSPATH": classpath})

    def _impostors(self, files: Layout, tests: Layout, assignment: Assignment) -> set[Placed]:
        """The student's files with a class that the tests would take for a library's."""
        jars = self._compilers.jars(assignment)
        known = [name.rpartition(".") for jar in jars for name in jar.classes]
        packages = {package for package, _, _ in known if package}
        opened = {package for file in tests for package in _IMPORTED_PACKAGE.findall(file.text)}
        names = {name for package, _, name in known if package in opened}
        names |= {file.path.stem for file in tests if file.is_source}
        return {
            file
            for file, name, _ in self._compile(files, assignment)
            if name.rpartition(".")[0] in packages or name.rpartition(".")[2] in names
            if not file.is_starter
        }

    def _classpath(self, classes: Classes, assignment: Assignment, directory: Path) -> str:
        """The course's jars come first, so that no class of theirs can be replaced."""
        # In an archive, a class's name need not be a name that the file system takes.
        with ZipFile(directory / _PROGRAM, "w") as archive:
            for _, name, content in classes:
                archive.writestr(f"{name.replace('.', '/')}.class", content)
        jars = [jar.path for jar in self._compilers.jars(assignment)]
        return ":".join(map(str, (*jars, directory / _PROGRAM, directory / SOURCE_FOLDER)))

    def _compile(self, files: Layout, assignment: Assignment) -> Classes:
        sources = _sources(files)
        texts = [_with_prelude(file.text, assignment.prelude) for file in sources]
        errors, classes = self._compilers.compile(texts, assignment)
        if diagnostics := [
            Diagnostic(sources[source].name if source >= 0 else "", int(line), text.decode())
            for source, line, text in errors
        ]:
            raise DoesNotCompile(*diagnostics)
        return [(sources[source], name, content) for source, name, content in classes]


def _sources(files: Layout) -> list[Placed]:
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


def _main_class(classes: Classes) -> str:
    mains = [(file, name) for file, name, content in classes if ClassFile(content).has_main]
    if not mains:
        return "Main"  # It fails to start, as it would for the student.
    entry = entry_point([file for file, _ in mains])
    preferred = {*_PUBLIC_TYPE.findall(entry.text), entry.path.stem, "Main"}
    names = [name for file, name in mains if file is entry]
    return min(names, key=lambda name: name.rpartition(".")[2] not in preferred)
