"""Each language is one folder here and one `Language`. Nothing else names one."""

import re
from functools import cache
from pathlib import PurePosixPath

from voirdire.core.assignment import Assignment, BuildSettings, CallTest, CommandTest
from voirdire.languages.base import Language, Setting, Sign
from voirdire.plugins import Registry

__all__ = ["LANGUAGES", "Language"]

LANGUAGES = Registry("language", Language)

NO_BUILD_SETTINGS: BuildSettings = dict.fromkeys(
    ("c_flags", "cpp_flags", "java_flags", "python_packages", "classpath"), ()
)
"""The id of a stored run is a digest of these keys, in this order, whether or not they are set."""


def title_of(name: str) -> str:
    """A stored run can outlive the plug-in that it was made with."""
    return LANGUAGES[name].title if name in LANGUAGES else name


def language_of(filename: str) -> Language | None:
    """A header goes to the language that compiles the most."""
    return _by_suffix().get(PurePosixPath(filename).suffix.lower())


def notebook_language(filename: str) -> Language | None:
    suffix = PurePosixPath(filename).suffix.lower()
    return next((each for each in LANGUAGES.values() if each.notebook_suffix == suffix), None)


def needed_instead(name: str, assignment: Assignment) -> str:
    """The language that the tests need, if they cannot be run on this one."""
    kinds = set(map(type, assignment.tests))
    if CommandTest in kinds and assignment.reference:
        fitting = [assignment.reference.language]
    else:
        fitting = [n for n, each in LANGUAGES.items() if each.takes_calls or CallTest not in kinds]
    return "" if name in fitting else " or ".join(map(title_of, fitting))


def settings() -> list[Setting]:
    return [setting for language in LANGUAGES.values() for setting in language.settings]


def build_values(build: BuildSettings, kind: str) -> dict[str, tuple[str, ...]]:
    """Of the settings of one kind that are given."""
    return {key: build[key] for key, _, its in settings() if its == kind and build.get(key)}


def library_files(build: BuildSettings) -> list[str]:
    return [path for paths in build_values(build, "files").values() for path in paths]


@cache
def signs(sign: Sign, common: str = "(?!)") -> re.Pattern[str]:
    """Every language's, since a course's test command need not be in its programs' language."""
    own = (each.signs[sign] for each in LANGUAGES.values() if sign in each.signs)
    return re.compile("|".join(dict.fromkeys((common, *own))), re.MULTILINE)


@cache
def _by_suffix() -> dict[str, Language]:
    widest_last = sorted(LANGUAGES.values(), key=lambda each: len(each.also_compiles))
    headers = {suffix: each for each in widest_last for suffix in each.headers}
    return headers | {s: each for each in reversed([*LANGUAGES.values()]) for s in each.suffixes}
