"""Which of several Python files is the program."""

import re
from collections import Counter

from voirdire.core.assignment import Assignment, CallTest
from voirdire.testing.layout import Layout, Placed, entry_point

_IMPORT_LINE = re.compile(r"^[ \t]*(?:import|from)\b.*", re.MULTILINE)
_DEFINED = re.compile(r"^(?:def|class) +(\w+)", re.MULTILINE)
_TEST_NAME = re.compile(r"test_.*|.*_tests?")


def choose(sources: Layout, call: str = "") -> Placed:
    """The file that defines what is called, or else one that no other imports."""
    if len(sources) == 1:
        return sources[0]
    sources = _without_own_tests(sources)
    called = _words(call)
    defining = [file for file in sources if called & _defined(file)]
    roots = _roots(sources)
    return entry_point(defining or [*filter(_is_script, roots)] or roots or sources)


def has_rivals(own: Layout, assignment: Assignment) -> bool:
    sources = _without_own_tests(own)
    if assignment.starts_programs:
        roots = _roots(sources)
        # A scrap that imports the script is no more the program than the script is.
        has_main = any(file.path.stem == "main" for file in roots)
        scripts = [] if has_main else filter(_is_script, sources)
        return len({*roots, *scripts}) > 1
    calls = [test.call for test in assignment.tests if isinstance(test, CallTest)]
    reference = assignment.reference.listing if assignment.reference else ""
    wanted = _words(" ".join(calls)) or set(_DEFINED.findall(reference)) - {"main"}
    definitions = Counter(name for file in sources for name in _defined(file) & wanted)
    return max(definitions.values(), default=0) > 1


def _without_own_tests(sources: Layout) -> Layout:
    stems = {file.path.stem for file in sources}

    def tests_another(file: Placed) -> bool:
        imported = _imported(file)
        # Beginners call a program `test.py`.
        is_test = _TEST_NAME.fullmatch(file.path.stem) or imported & {"unittest", "pytest"}
        return bool(is_test and imported & stems and file.path.stem != "main")

    return [file for file in sources if not tests_another(file)] or sources


def _roots(sources: Layout) -> list[Placed]:
    imported = {"__init__"}.union(*map(_imported, sources))
    return [file for file in sources if file.path.stem not in imported]


def _is_script(file: Placed) -> bool:
    return "__main__" in file.text or file.path.stem == "main"


def _imported(file: Placed) -> set[str]:
    return _words(" ".join(_IMPORT_LINE.findall(file.text))) - {file.path.stem}


def _defined(file: Placed) -> set[str]:
    return set(_DEFINED.findall(file.text))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))
