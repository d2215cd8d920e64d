"""A record's fields as names and plain values."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from voirdire.files.sheets import folded

# Deeper than this lie a model's raw replies, not labels that someone gave.
_DEEPEST = 3


@lru_cache(maxsize=256)
def field_name(heading: str) -> str:
    return folded(heading).replace(" ", "_")


def flattened(fields: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    """A nested field is named `outer.inner`, and a list gives each of its values. No blanks."""
    for name, value in fields.items():
        yield from _values(name, value, _DEEPEST)


def _values(name: str, value: object, depth: int) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, inner in value.items() if depth else ():
            yield from _values(f"{name}.{field_name(str(key))}", inner, depth - 1)
    elif isinstance(value, list | tuple):
        for inner in value if depth else ():
            yield from _values(name, inner, depth - 1)
    elif value is not None and (text := str(value).strip()):
        yield name, text
