"""The names that records are stored under. They outlast any renaming of the classes."""

from collections.abc import Callable

_KINDS: dict[type, str] = {}


def stored_as[Record](kind: str) -> Callable[[type[Record]], type[Record]]:
    """A kind that has been released must never change."""

    def register(shape: type[Record]) -> type[Record]:
        if kind in _KINDS.values():
            raise TypeError(f"Two classes are stored as {kind}.")
        _KINDS[shape] = kind
        return shape

    return register


def kind_of(shape: type) -> str:
    if shape not in _KINDS:
        raise TypeError(f"{shape.__name__} has no kind. Give it one with `stored_as`.")
    return _KINDS[shape]
