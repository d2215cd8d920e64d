"""An assignment's tests: input and output files, records in JSON Lines, or a command's files."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Self

from pydantic import BaseModel, ConfigDict, model_validator

from voirdire.classroom import unused
from voirdire.classroom.data_files import is_named
from voirdire.classroom.programs import is_source, readable_name, walk
from voirdire.core.assignment import CallTest, CommandTest, IoTest, RunSettings, SingleTest, Test
from voirdire.core.errors import InputError
from voirdire.core.program import File
from voirdire.files.records import read_jsonl
from voirdire.files.text import read_text
from voirdire.languages import LANGUAGES, language_of, signs

LONGEST_OUTPUT = 32_000_000
LONGEST_CALL = 30_000
"""Characters. A call is an argument of a command, and the kernel limits those."""

# 1.in and 1.out, input1.txt and output1.txt, input/1.txt and expected/1.txt.
_SIDE = re.compile(
    r"(?<![a-z])(?:(?P<input>in|inputs?|stdin)"
    r"|(?:expected[-_ ]?)?(?:out|outputs?|stdout)|ans|answers?|expected)(?![a-z])"
)
_REMARKS = (".md", ".desc", ".pdf")
_LEFT_BEHIND = re.compile(r"(?:\.(?:bak|orig|old|tmp|swp)|~)$")
_FORMS = (
    "Tests are NAME.in with NAME.out, or a .jsonl file of calls and expected values. "
    "For pytest or JUnit, or for arguments and exit statuses, set `command` under [tests] in "
    "assignment.toml. A file that programs read belongs in starter/."
)
_FOUND_UNASKED = re.compile(
    r".*\.(?:ini|cfg|toml|properties)|(?i:(?:gnu)?makefile|cmakelists\.txt|pom\.xml)"
)


class TestRecord(BaseModel):
    __test__ = False
    model_config = ConfigDict(extra="forbid")

    name: str = ""
    stdin: str = ""
    stdout: str | None = None
    call: str | None = None
    expected: str | None = None

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if self.stdout is not None and self.call is None and self.expected is None:
            return self
        if self.call is None or self.expected is None or self.stdin or self.stdout is not None:
            given = ", ".join(sorted(self.model_fields_set - {"name"})) or "neither"
            raise ValueError(
                f"a test needs stdin and stdout, or call and expected, and this has {given}"
            )
        fault = "call must be an expression"
        try:
            ast.parse(self.call.strip(), mode="eval")
            fault = "expected must be a literal, such as [1, 2.5] or 'text'"
            ast.literal_eval(self.expected.strip())
        except (SyntaxError, ValueError, TypeError) as error:
            raise ValueError(fault) from error
        return self

    def test(self, number: int) -> SingleTest:
        name = self.name or str(number)
        if self.call is not None and self.expected is not None:
            return CallTest(name, self.call.strip(), self.expected.strip())
        return IoTest(name, self.stdin, self.stdout or "")


@dataclass(frozen=True, slots=True)
class TestFolder:
    __test__ = False

    tests: tuple[Test, ...] = ()
    data: tuple[str, ...] = ()
    """The files that a test's input names. These paths and the next are relative to the folder."""
    unused: tuple[str, ...] = ()


def tests_of(records: Iterable[TestRecord], owner: str, run: RunSettings) -> tuple[SingleTest, ...]:
    """Refuses any that no program could pass."""
    tests = tuple(record.test(number) for number, record in enumerate(records, start=1))
    first: dict[object, SingleTest] = {}
    for test in tests:
        if len(_answer(test)) > LONGEST_OUTPUT:
            fault = f"it expects over {LONGEST_OUTPUT:,} characters"
        elif isinstance(test, CallTest) and len(test.call) > LONGEST_CALL:
            fault = f"its call has over {LONGEST_CALL:,} characters"
        elif _clash(other := first.setdefault(_question(test), test), test, run):
            fault = f"test {other.name} has the same input, and expects another answer"
        else:
            continue
        raise InputError(f"Test {test.name} of {owner} cannot be passed: {fault}.")
    return tests


def read_tests(folder: Path, encoding: str, run: RunSettings) -> TestFolder:
    root = folder.resolve()
    records: list[TestRecord] = []
    sides: dict[Path, tuple[str, bool]] = {}
    others = []
    for path in sorted(walk(root), key=_natural_order):
        name = readable_name(path.relative_to(root).as_posix()).lower()
        if name.endswith(".jsonl"):
            if not (found := list(read_jsonl(path, TestRecord))):
                raise InputError(f"{path} is empty.", fix="Put its tests in it, or delete it.")
            records += found
        elif not _is_about_tests(name) and (side := _side(name)):
            sides[path] = side
        else:
            others.append(path)
    texts = {path: _text(path, encoding) for path in sides}
    inputs = [texts[path] for path, (_, is_input) in sides.items() if is_input]
    asked = "\n".join([*inputs, *(each.call or each.stdin for each in records)])
    # `input.txt` is no test's input if a test tells the program to open it.
    sizes = Counter(name for name, _ in sides.values())
    pairs: dict[str, dict[bool, Path]] = defaultdict(dict)
    for path, (name, is_input) in sides.items():
        if sizes[name] != 2 and is_named(path.name, asked):
            others.append(path)
        elif (other := pairs[name].setdefault(is_input, path)) != path:
            raise InputError(f"{other} and {path} both seem to belong to test {name!r}.")
    for name, pair in pairs.items():
        if False not in pair:
            raise InputError(f"{pair[True]} has no expected output.", fix=f"Add {name}.out.")
        stdin = texts[pair[True]] if True in pair else ""
        records.append(TestRecord(name=name, stdin=stdin, stdout=texts[pair[False]]))
    if others and not records:
        names = unused.listed([path.name for path in others])
        raise InputError(f"{folder} holds no test that can be read, only {names}.", fix=_FORMS)
    data = [path for path in others if is_named(path.name, asked)]
    spare = [path for path in others if path not in data]
    if parts := _parts_of_tests(spare, list(pairs.values())):
        raise unused.unread_tests((Path(folder.name, p.relative_to(root)) for p in parts), _FORMS)
    return TestFolder(
        tests_of(records, str(folder), run),
        *(tuple(path.relative_to(root).as_posix() for path in each) for each in (data, spare)),
    )


def _parts_of_tests(spare: Sequence[Path], pairs: Sequence[dict[bool, Path]]) -> list[Path]:
    """A test that is read in part gives wrong marks."""
    stems = {path.with_suffix("") for pair in pairs for path in pair.values()}
    homes = {path.parent for pair in pairs if len(pair) == 1 for path in pair.values()}
    suspects = [path for path in spare if not _is_about_tests(path.name.lower())]
    parts = [
        path
        for path in suspects
        if unused.looks_like_a_test(path) or path.with_suffix("") in stems or path.parent in stems
    ]
    # Beside an output that has no input, any file may be that input.
    return parts or [path for path in suspects if path.parent in homes]


def _is_about_tests(name: str) -> bool:
    """As opposed to a part of one."""
    is_readme = name.rpartition("/")[2].startswith("readme")
    return is_readme or name.endswith(_REMARKS) or bool(_LEFT_BEHIND.search(name))


def _text(path: Path, encoding: str) -> str:
    # A test saved on Windows must not hand students' programs a stray carriage return.
    return read_text(path, encoding).replace("\r\n", "\n")


def _question(test: SingleTest) -> tuple[type, str]:
    return type(test), test.stdin if isinstance(test, IoTest) else test.call


def _answer(test: SingleTest) -> str:
    return test.stdout if isinstance(test, IoTest) else test.expected


def _clash(a: SingleTest, b: SingleTest, run: RunSettings) -> bool:
    """Whether no one answer could satisfy both. Numbers within a tolerance might."""
    if a is b or run.compare == "float":
        return False
    if isinstance(a, CallTest) and isinstance(b, CallTest):
        return bool(ast.literal_eval(a.expected) != ast.literal_eval(b.expected))
    one, other = (_answer(each).casefold() if run.ignore_case else _answer(each) for each in (a, b))
    return one.split() != other.split()


def _side(path: str) -> tuple[str, bool] | None:
    """The test that a file belongs to, and whether it is the input."""
    if not (marks := list(_SIDE.finditer(path))):
        return None
    is_input = bool(marks[-1]["input"])
    folder, _, name = (path[: marks[-1].start()] + path[marks[-1].end() :]).rpartition("/")
    parts = [part for part in folder.split("/") if not _SIDE.fullmatch(part)]
    return "/".join([*parts, name.removesuffix(".txt")]).strip("./_- ") or "1", is_input


def _natural_order(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), str(path))


def read_command_test(
    command: tuple[str, ...], results: str, folder: Path, encoding: str
) -> TestFolder:
    files, libraries = [], []
    for path in walk(folder.resolve()):
        name = path.relative_to(folder.resolve()).as_posix()
        if any(path.suffix in each.library_suffixes for each in LANGUAGES.values()):
            libraries.append(name)
        elif "\0" in (text := read_text(path, encoding)):
            raise InputError(
                f"{path} is a binary file, and a test command's files must be text.",
                fix="If the tests or the programs read it, move it to starter/.",
            )
        else:
            files.append(File(readable_name(name), text))
    unread = [file for file in files if _is_unread(file, files, command)]
    if lost := [Path(folder.name, f.name) for f in unread if signs("defines_test").search(f.text)]:
        raise unused.unread_tests(lost, "Start its name with test_, or name it in the command.")
    spare = (*libraries, *(file.name for file in unread))
    return TestFolder((CommandTest(command, tuple(files), results),), unused=spare)


def _is_unread(file: File, files: Sequence[File], command: tuple[str, ...]) -> bool:
    """Only where that is sure: a script of the teacher's own could read anything."""
    path = PurePosixPath(file.name)
    unasked = (_FOUND_UNASKED, signs("starts_unasked"), signs("marks_package"))
    if {"pytest", "junit"}.isdisjoint(command) or any(p.fullmatch(path.name) for p in unasked):
        return False
    others = "\n".join([*command, *(each.text for each in files if each is not file)])
    lists_files = signs("lists_files", "glob|walk").search(others)
    if (language := language_of(path.name)) and language.loads_by_name:
        return path.stem not in others and not lists_files
    mentions = (f"{path.suffix}{quote}" for quote in "\"'") if path.suffix else [path.name]
    is_mentioned = any(each in others for each in (path.name, *mentions))
    return not (is_source(path.name) or is_mentioned or lists_files)
