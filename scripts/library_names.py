"""Write src/voirdire/languages/*/library.json from this machine's toolchains.

Each file maps a section to its words. The section "" holds what every program has; any other is
a module or package, whose words count only in a program that mentions it.
"""

import builtins
import importlib
import inspect
import io
import json
import re
import subprocess
import sys
import types
import warnings
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

HERE = Path(__file__).parent
LANGUAGES = HERE.parent / "src/voirdire/languages"

Sections = dict[str, dict[str, set[str]]]

C_HEADERS = """
    assert.h complex.h ctype.h errno.h fcntl.h fenv.h float.h inttypes.h iso646.h limits.h locale.h
    malloc.h math.h memory.h pthread.h semaphore.h setjmp.h signal.h stdalign.h stdarg.h stdbool.h
    stddef.h stdint.h stdio.h stdlib.h string.h strings.h sys/stat.h sys/time.h sys/types.h
    sys/wait.h time.h unistd.h wchar.h wctype.h
""".split()  # noqa: SIM905
CPP_HEADERS = ["bits/stdc++.h", "ext/pb_ds/assoc_container.hpp", "ext/pb_ds/tree_policy.hpp"]
# Words of the compiler itself, which no header holds.
COMPILER_WORDS = """
    defined once GCC optimize target pack ONLINE_JUDGE NDEBUG gets __func__ __FUNCTION__ __LINE__
    __FILE__ __VA_ARGS__ __int128 __int128_t __int64 __typeof typeof __gcd __lg __gnu_pbds
    __builtin_popcount __builtin_popcountll __builtin_clz __builtin_clzll __builtin_ctz
    __builtin_ctzll __builtin_parity nodiscard maybe_unused fallthrough deprecated noreturn
"""
JAVA_MODULES = ["java.base", "java.desktop", "java.logging", "java.sql"]
JAVA_CORE = re.compile(r"java\.(lang|io|math|util|util\.(stream|function|regex))")
# Modules that act when imported, or that are no library.
PYTHON_SKIPPED = {"antigravity", "this", "idlelib", "turtledemo", "test", "pydoc_data"}
PYTHON_SUBMODULES = ["os.path", "collections.abc", "concurrent.futures", "urllib.parse"]


def run(*command: str, stdin: str = "") -> str:
    return subprocess.run(command, input=stdin, text=True, capture_output=True, check=True).stdout


def c_family(language: str, standard: str, included: list[str]) -> Sections:
    """A standard header may use no name of its own choosing unless it starts with `_`."""
    code = "".join(f"#include <{header}>\n" for header in included)
    command = ("gcc", "-x", language, f"-std={standard}", "-E", "-")
    declared = re.sub(r'"(?:[^"\\\n]|\\.)*"', "", run(*command, "-P", stdin=code))
    macros = re.findall(r"^#define ([A-Za-z]\w*)", run(*command, "-dM", stdin=code), re.MULTILINE)
    opened = re.findall(r"/c\+\+/\d+/(\w+)\"", run(*command, stdin=code))
    names = {*re.findall(r"\b[A-Za-z]\w+", declared), *macros, *COMPILER_WORDS.split()}
    return {"": {"names": names, "headers": {*included, *opened}}}


def cpp() -> Sections:
    sections = c_family("c++", "gnu++20", [CPP_HEADERS[0], *C_HEADERS])
    sections[""]["headers"].update(CPP_HEADERS)
    sections[""]["names"].update(["find_by_order", "order_of_key", "null_type", "rb_tree_tag"])
    sections[""]["names"].add("tree_order_statistics_node_update")
    return sections


def java() -> Sections:
    sections: Sections = defaultdict(lambda: defaultdict(set))
    sections[""]["names"].update(["java", "javax", "length"])
    for line in run("java", str(HERE / "LibraryNames.java"), *JAVA_MODULES).splitlines():
        package, *names = line.split()
        parts = package.split(".")
        section = "" if JAVA_CORE.fullmatch(package) else parts[-1]
        # Static imports and inheritance let any member stand alone.
        sections[section]["names"].update(parts, (name for name in names if "$" not in name))
    return sections


def public(thing: object) -> set[str]:
    return {name for name in getattr(thing, "__all__", dir(thing)) if not name.startswith("_")}


def members(things: list[object]) -> set[str]:
    """Attributes of the classes among `things`, and the names that arguments are passed by."""
    found: set[str] = set()
    for thing in things:
        methods = [getattr(thing, name, None) for name in public(thing)] * inspect.isclass(thing)
        found |= public(thing) if inspect.isclass(thing) else set()
        for function in filter(callable, [thing, *methods]):
            with suppress(ValueError, TypeError, AttributeError):
                parameters = inspect.signature(function).parameters.values()
                found |= {each.name for each in parameters if each.default is not each.empty}
    return found


def python() -> Sections:
    modules = {name for name in sys.stdlib_module_names if name[0] != "_"} - PYTHON_SKIPPED
    things = [*vars(builtins).values(), io.TextIOWrapper, io.BufferedReader, types.GeneratorType]
    special = {name for thing in [*things, types.FunctionType] for name in dir(thing)}
    special = {name for name in special if name.startswith("__")}
    special |= {"__post_init__", "__match_args__", "__slots__", "__missing__", "__getattr__"}
    sections: Sections = {
        "": {
            "names": {*dir(builtins), "_", "__file__", "__future__", "__slots__", "__all__"},
            "members": members(things) | special | {"key", "default", "base", "metaclass"},
        },
        "__future__": {"names": public(importlib.import_module("__future__"))},
    }
    for name in [*sorted(modules), *PYTHON_SUBMODULES]:
        with suppress(ImportError):
            module = importlib.import_module(name)
            names = public(module)
            section = sections.setdefault(name.split(".")[0], {"names": set(), "members": set()})
            section["names"] |= names | set(name.split("."))
            section["members"] |= members([getattr(module, each, None) for each in names])
    return sections


def main() -> None:
    warnings.simplefilter("ignore")
    libraries = {
        "c": c_family("c", "gnu17", C_HEADERS),
        "cpp": cpp(),
        "java": java(),
        "python": python(),
    }
    for language, sections in libraries.items():
        joined = {
            section: {group: " ".join(sorted(names)) for group, names in groups.items()}
            for section, groups in sorted(sections.items())
        }
        (LANGUAGES / language / "library.json").write_text(json.dumps(joined, indent=0) + "\n")


if __name__ == "__main__":
    main()
