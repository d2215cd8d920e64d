"""The registry of parts. Ours and outsiders' are found in the same way, through entry points.

An entry point in the group `voirdire` is named KIND.ANYTHING, such as `language.rust`. It leads to
one part of that kind, or to a tuple of them.
"""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from importlib.metadata import EntryPoint, entry_points
from typing import Protocol

from voirdire.core.errors import ToolMissing

GROUP = "voirdire"
KINDS = ("language", "medium", "vector", "carrier", "provider", "grader")


class Part(Protocol):
    @property
    def name(self) -> str: ...


class Registry[Each: Part](Mapping[str, Each]):
    """The parts of one kind, by name, ours first. None is imported until one is asked for."""

    def __init__(self, kind: str, shape: type[Each]) -> None:
        self._kind = kind
        self._shape = shape

    def __getitem__(self, name: str) -> Each:
        return self._parts[name][0]

    def __iter__(self) -> Iterator[str]:
        return iter(self._parts)

    def __len__(self) -> int:
        return len(self._parts)

    def is_ours(self, name: str) -> bool:
        return _owner(self._parts[name][1]) == GROUP

    @cached_property
    def _parts(self) -> dict[str, tuple[Each, EntryPoint]]:
        parts: dict[str, tuple[Each, EntryPoint]] = {}
        for entry in installed():
            for part in self._load(entry) if entry.name.partition(".")[0] == self._kind else ():
                if part.name in parts:
                    raise _broken(entry, f"there is a {self._kind} named {part.name} already")
                parts[part.name] = part, entry
        return parts

    def _load(self, entry: EntryPoint) -> tuple[Each, ...]:
        try:
            found = entry.load()
        except Exception as error:
            raise _broken(entry, f"{type(error).__name__}: {error}") from error
        parts = found if type(found) in (tuple, list) else (found,)
        if not all(isinstance(part, self._shape) for part in parts):
            raise _broken(entry, f"it does not lead to a {self._shape.__name__}")
        return tuple(parts)


@cache
def installed() -> list[EntryPoint]:
    entries = sorted(entry_points(group=GROUP), key=lambda each: _owner(each) != GROUP)
    if not entries:
        raise ToolMissing("voirdire's own parts are not registered.", fix="Install it with pip.")
    for entry in entries:
        if entry.name.partition(".")[0] not in KINDS:
            raise _broken(entry, f"its name must start with one of {', '.join(KINDS)}")
    return entries


@cache
def versions() -> list[str]:
    """Of the plug-ins. What they have made is kept only for as long as these stay the same."""
    theirs = (each for each in installed() if _owner(each) != GROUP)
    return sorted(f"{each.value} {each.dist and each.dist.version}" for each in theirs)


def _owner(entry: EntryPoint) -> str:
    return entry.module.partition(".")[0]


def _broken(entry: EntryPoint, why: str) -> ToolMissing:
    return ToolMissing(
        f"The plug-in {entry.name} ({entry.value}) cannot be used: {why}.",
        fix="Mend it, or uninstall it.",
    )
