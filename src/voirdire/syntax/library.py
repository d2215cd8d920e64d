"""The names that a language and its standard library supply.

`scripts/library_names.py` writes the files in `libraries/` from the toolchains.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from voirdire.core.program import Language

_ALWAYS = ""


@dataclass(frozen=True, slots=True)
class Library:
    names: frozenset[str]
    """Can stand alone."""
    members: frozenset[str]
    """Can follow a dot. Holds `names` too."""


def library(language: Language, mentioned: Iterable[str]) -> Library:
    """What every program has, and the modules or packages among the `mentioned` words."""
    return _library(language, frozenset(_sections(language).keys() & mentioned))


@cache
def headers(language: Language) -> frozenset[str]:
    return frozenset(_sections(language)[_ALWAYS].get("headers", "").split())


@lru_cache(maxsize=256)
def _library(language: Language, modules: frozenset[str]) -> Library:
    sections = [_sections(language)[module] for module in (_ALWAYS, *modules)]
    names = frozenset(name for section in sections for name in section["names"].split())
    return Library(names, names.union(*(each.get("members", "").split() for each in sections)))


@cache
def _sections(language: Language) -> dict[str, dict[str, str]]:
    data = files(__package__).joinpath("libraries", f"{language}.json").read_bytes()
    sections: dict[str, dict[str, str]] = json.loads(data)
    return sections
