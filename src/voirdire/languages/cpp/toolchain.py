"""Compile with g++, and keep the slow headers precompiled."""

import re
import threading
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from voirdire.core.assignment import Assignment
from voirdire.languages.c.toolchain import LINE_ONE, CToolchain, translation_units
from voirdire.sandbox import Sandbox
from voirdire.testing.layout import Layout, encode, write

# Emits one file's inline functions. The flag for that emits the library's too, five times slower.
_EMIT_OWN_INLINES = f'#pragma implementation "own"\n{LINE_ONE}\n#pragma interface "own"\n#line 1'
_EVERYTHING = "bits/stdc++.h"
_LEADING = "leading.hpp"
_BUILDS_THAT_PAY_FOR_PRECOMPILING = 3
_MOST_PRECOMPILED = 16  # Each takes 30 to 100 MB of disk.

_SLOW = frozenset(
    "algorithm array bitset complex deque fstream functional iomanip iostream iterator list map "  # noqa: SIM905
    "memory numeric queue random regex set sstream stack string unordered_map unordered_set "
    "vector".split()
)
# A backslash or a trigraph could join two lines, so the search ends at one.
_PREAMBLE = re.compile(
    r"\s+|//[^\r\n\\?]*(?=[\r\n])|/\*[^\\?]*?\*/|#[ \t]*include[ \t]*<(?P<header>[\w./]+)>"
)

_Recipe = tuple[tuple[str, ...], frozenset[str]]
"""Flags and headers."""


class CppToolchain(CToolchain):
    _command = "g++"
    _suffix = ".cpp"
    _emit_own_inlines = _EMIT_OWN_INLINES
    is_costly_to_repeat = True

    def __init__(self, sandbox: Sandbox, owned: ExitStack) -> None:
        super().__init__(sandbox, owned)
        self._requests: Counter[_Recipe] = Counter()
        self._precompiled: dict[_Recipe, Path] = {}
        self._lock = threading.Lock()

    def _flags(self, files: Layout, assignment: Assignment, *, repeated: bool) -> tuple[str, ...]:
        flags = ("-std=gnu++17", *assignment.build.get("cpp_flags", ()))
        texts = [f"{assignment.prelude}\n{file.text}" for file in translation_units(files)]
        if any(_EVERYTHING in text for text in (*texts, *(file.text for file in files))):
            # Found only where the program asks for it, so it supplies nothing that was forgotten.
            found = self._precompiled_in((flags, frozenset([_EVERYTHING])), repeated=repeated)
            return (*flags, f"-I{found}") if found else flags
        # Forced on the program, so it holds just what every unit begins by including anyway.
        headers = frozenset.intersection(*map(_leading_headers, texts))
        if repeated:  # Too few times to pay for a set of its own, but nearly all share this one.
            headers &= {"iostream"}
        found = self._precompiled_in((flags, headers), repeated=repeated) if headers else None
        return (*flags, "-include", str(found / _LEADING)) if found else flags

    def _precompiled_in(self, recipe: _Recipe, *, repeated: bool) -> Path | None:
        with self._lock:
            self._requests[recipe] += 1
            # All fingerprints use it, or none: the output need not be the same with and without.
            pays = repeated or self._requests[recipe] >= _BUILDS_THAT_PAY_FOR_PRECOMPILING
            has_room = len(self._precompiled) < _MOST_PRECOMPILED or repeated
            if pays and has_room and recipe not in self._precompiled:
                self._precompiled[recipe] = self._precompile(*recipe)
            return self._precompiled.get(recipe)

    def _precompile(self, flags: tuple[str, ...], headers: frozenset[str]) -> Path:
        """If this fails, or does not suit a program, gcc goes on to the real headers."""
        directory = self._home / str(len(self._precompiled))
        write(directory / _LEADING, encode("".join(f"#include <{h}>\n" for h in sorted(headers))))
        precompiled = directory / f"{_LEADING}.gch"
        if _EVERYTHING in headers:
            forward = f"#pragma GCC system_header\n#include_next <{_EVERYTHING}>\n"
            write(directory / _EVERYTHING, encode(forward))
            precompiled = directory / f"{_EVERYTHING}.gch"
        if not self._run((*flags, "-c", _LEADING, "-o", str(precompiled)), directory).succeeded:
            precompiled.unlink(missing_ok=True)
        return directory


def _leading_headers(text: str) -> frozenset[str]:
    """The slow ones that follow only comments and system headers, so nothing can alter them."""
    headers, position = set(), 0
    while match := _PREAMBLE.match(text, position):
        headers.add(match["header"])
        position = match.end()
    return _SLOW & headers
