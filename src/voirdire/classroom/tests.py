"""An assignment's tests: input and output files, records in JSON Lines, or a command's files."""

import ast
import re
from collections import defaultdict
from pathlib import Path
from typing import Self

from pydantic import BaseModel, model_validator

from voirdire.classroom.programs import walk
from voirdire.core.assignment import CallTest, CommandTest, IoTest, Test
from voirdire.core.errors import InputError
from voirdire.core.program import File
from voirdire.files.records import read_jsonl
from voirdire.files.text import read_text

# 1.in and 1.out, input1.txt and output1.txt, input/1.txt and expected/1.txt.
_SIDE = re.compile(
    r"(?<![a-z])(?:(?P<input>in|inputs?|stdin)"
    r"|(?:expected[-_ ]?)?(?:out|outputs?|stdout)|ans|answers?|expected)(?![a-z])"
)


class TestRecord(BaseModel):
    __test__ = False

    name: str = ""
    stdin: str = ""
    stdout: str | None = None
    call: str | None = None
    expected: str | None = None

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if self.stdout is None and (self.call is None or self.expected is None):
            raise ValueError("a test needs stdin and stdout, or call and expected")
        if self.call is not None and self.expected is not None:
            try:
                ast.parse(self.call.strip(), mode="eval")
                ast.literal_eval(self.expected.strip())
            except (SyntaxError, ValueError, TypeError) as error:
                raise ValueError("call must be an expression, and expected a literal") from error
        return self

    def test(self, number: int) -> Test:
        name = self.name or str(number)
        if self.call is not None and self.expected is not None:
            return CallTest(name, self.call.strip(), self.expected.strip())
        return IoTest(name, self.stdin, self.stdout or "")


def read_tests(folder: Path, encoding: str) -> tuple[Test, ...]:
    records: list[TestRecord] = []
    pairs: dict[str, dict[bool, Path]] = defaultdict(dict)
    files = sorted(walk(folder.resolve()), key=_natural_order)
    for path in files:
        name = path.relative_to(folder.resolve()).as_posix().lower()
        if name.endswith(".jsonl"):
            records += read_jsonl(path, TestRecord)
        elif side := _side(name):
            name, is_input = side
            if other := pairs[name].get(is_input):
                raise InputError(f"{other} and {path} both seem to belong to test {name!r}.")
            pairs[name][is_input] = path
    for name, pair in pairs.items():
        if False not in pair:
            raise InputError(f"{pair[True]} has no expected output.", fix=f"Add {name}.out.")
        # A test saved on Windows must not hand students' programs a stray carriage return.
        stdin, stdout = (
            read_text(pair[side], encoding).replace("\r\n", "\n") if side in pair else ""
            for side in (True, False)
        )
        records.append(TestRecord(name=name, stdin=stdin, stdout=stdout))
    if files and not records:
        raise InputError(
            f"{folder} holds no test that can be read.",
            fix="Tests are NAME.in with NAME.out, or a .jsonl file of calls and expected values. "
            "For pytest or JUnit, set `command` under [tests] in assignment.toml.",
        )
    return tuple(record.test(number) for number, record in enumerate(records, start=1))


def read_command_test(
    command: tuple[str, ...], results: str, folder: Path, encoding: str
) -> CommandTest:
    files = []
    for path in walk(folder.resolve()):
        if path.suffix == ".jar":  # The classpath brings those.
            continue
        if "\0" in (text := read_text(path, encoding)):
            raise InputError(f"{path} is a binary file, and a test command's files must be text.")
        files.append(File(path.relative_to(folder.resolve()).as_posix(), text))
    return CommandTest(command, tuple(files), results)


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
