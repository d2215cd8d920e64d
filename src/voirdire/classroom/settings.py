"""assignment.toml."""

import codecs
import glob
import shlex
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    create_model,
    field_validator,
    model_validator,
)

from voirdire.core.assignment import BuildSettings, Policy, RunSettings
from voirdire.core.errors import InputError
from voirdire.core.rubric import DEFAULT_RUBRIC, Criterion, Reads, Rubric
from voirdire.files.records import read_toml
from voirdire.files.text import DEFAULT_ENCODING
from voirdire.languages import NO_BUILD_SETTINGS, build_values, settings

SETTINGS_FILE = "assignment.toml"

Flags = Annotated[
    tuple[str, ...],
    BeforeValidator(lambda flags: shlex.split(flags) if isinstance(flags, str) else flags),
]
_RUN = RunSettings()


class _Table(BaseModel):
    # A misspelt key would otherwise change marks without a word.
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


@cache
def _build_table() -> type[_Table]:
    """With the keys that the languages declare."""
    fields: dict[str, Any] = {
        each.key: (Flags if each.kind == "flags" else tuple[str, ...], ()) for each in settings()
    }
    return create_model("Build", __base__=_Table, **fields)


def _files_named(key: str, patterns: tuple[str, ...], folder: Path) -> tuple[str, ...]:
    paths = []
    for pattern in patterns:
        found = [folder / name for name in sorted(glob.glob(pattern, root_dir=folder))]  # noqa: PTH207 (it may be absolute)
        if not found:
            raise InputError(f"The {key} names {pattern}, which is not in {folder}.")
        paths += [str(path.resolve()) for path in found]
    return tuple(dict.fromkeys(paths))


class _Tests(_Table):
    cpu_seconds: float = Field(default=_RUN.cpu_seconds, gt=0, le=600)
    memory_mb: int = Field(default=_RUN.memory_mb, ge=32)
    compare: Literal["lines", "exact", "tokens", "float"] = _RUN.compare
    tolerance: float = Field(default=_RUN.tolerance, ge=0)
    ignore_case: bool = _RUN.ignore_case
    command: Flags = ()
    results: str = Field(default="**/*.xml", pattern=r"^(\*\*/)?(\*?[\w-]+/)*[\w-]*\*?[\w.-]*\w$")

    @field_validator("command")
    @classmethod
    def _needs_no_shell(cls, command: tuple[str, ...]) -> tuple[str, ...]:
        if {"&&", "||", "|", ";", ">", "<"} & set(command):
            raise ValueError("no shell reads the command: put it in a script, and use `sh SCRIPT`")
        return command


class _Grading(_Table):
    pass_mark: float = Field(default=Policy().pass_mark, ge=0, le=100)
    compile_cap: float | None = Field(default=None, ge=0, le=100)
    psi_limit: float = Field(default=Policy().psi_limit, ge=0, le=100)
    expect_build_failures: bool = False
    expect_starter_to_pass: bool = False


class _Criterion(_Table):
    name: str = Field(min_length=1)
    marks: int = Field(gt=0, le=1000)
    description: str = ""
    reads: Reads | None = None


class _Rubric(_Table):
    guidance: str = ""
    criteria: tuple[_Criterion, ...] = ()

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        if len({each.name for each in self.criteria}) < len(self.criteria):
            raise ValueError("two criteria have the same name")
        return self


class AssignmentSettings(_Table):
    encoding: str = DEFAULT_ENCODING
    """Of files that are neither UTF-8 nor marked with a byte-order mark."""
    prelude: str = ""
    build: BuildSettings = NO_BUILD_SETTINGS
    tests: _Tests = _Tests()
    rubric: _Rubric = _Rubric()
    grading: _Grading = _Grading()

    @field_validator("build", mode="before")
    @classmethod
    def _has_declared_keys(cls, table: object) -> BuildSettings:
        given = _build_table().model_validate(table)
        return {**NO_BUILD_SETTINGS, **{key: value for key, value in given if value}}

    @field_validator("encoding")
    @classmethod
    def _is_known(cls, encoding: str) -> str:
        try:
            return codecs.lookup(encoding).name
        except LookupError as error:
            raise ValueError(str(error)) from error

    @property
    def run(self) -> RunSettings:
        return RunSettings(**self.tests.model_dump(exclude={"command", "results"}))

    @property
    def notices(self) -> tuple[str, ...]:
        """Of keys that were given and have no effect."""
        tests, given = self.tests, self.tests.model_fields_set
        idle = {"results": "there is no command"}
        if tests.command:
            idle = dict.fromkeys(("compare", "tolerance", "ignore_case"), "the command compares")
        elif tests.compare != "float":
            idle["tolerance"] = 'compare is not "float"'
        return tuple(
            f"{key} under [tests] has no effect, since {why}."
            for key, why in idle.items()
            if key in given and getattr(tests, key) != getattr(_Tests(), key)
        )

    def assignment_fields(self, guidance: str = "", prelude: str = "") -> dict[str, Any]:
        """The arguments are the data's own, which the settings override."""
        criteria = tuple(Criterion(**dict(each)) for each in self.rubric.criteria)
        return {
            "rubric": Rubric(criteria or DEFAULT_RUBRIC.criteria, self.rubric.guidance or guidance),
            "policy": Policy(**dict(self.grading)),
            "prelude": self.prelude or prelude,
            "build": self.build,
            "run": self.run,
        }


def read_settings(path: Path | None) -> AssignmentSettings:
    if not path:
        return AssignmentSettings()
    read = read_toml(path, AssignmentSettings)
    patterns = build_values(read.build, "files")
    found = {key: _files_named(key, each, path.parent) for key, each in patterns.items()}
    return read.model_copy(update={"build": {**read.build, **found}})
