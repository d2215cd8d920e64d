"""The names that a language and its standard library supply.

`scripts/library_names.py` writes each language's library.json from its toolchain.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

from voirdire.languages import LANGUAGES

_ALWAYS = ""
_NOTHING = {_ALWAYS: {"names": ""}}


@dataclass(frozen=True, slots=True)
class Library:
    names: frozenset[str]
    """Can stand alone."""
    members: frozenset[str]
    """Can follow a dot. Holds `names` too."""


def library(language: str, mentioned: Iterable[str]) -> Library:
    """What every program has, and the modules or packages among the `mentioned` words."""
    return _library(language, frozenset(_sections(language).keys() & mentioned))


@cache
def headers(language: str) -> frozenset[str]:
    return frozenset(_sections(language)[_ALWAYS].get("headers", "").split())


@lru_cache(maxsize=256)
def _library(language: str, modules: frozenset[str]) -> Library:
    sections = [_sections(language)[module] for module in (_ALWAYS, *modules)]
    names = frozenset(name for section in sections for name in section["names"].split())
    return Library(names, names.union(*(each.get("members", "").split() for each in sections)))


@cache
def _sections(language: str) -> dict[str, dict[str, str]]:
    path = LANGUAGES[language].grammar.library
    sections: dict[str, dict[str, str]] = json.loads(path.read_bytes()) if path else _NOTHING
    return sections
