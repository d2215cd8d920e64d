"""Lone surrogates, which no encoder takes: half an emoji, or a byte of a name that is not UTF-8."""

import re
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from pathlib import PurePath
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json

from voirdire.core.visible import code_point

_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPE = re.compile(
    r"\\(?:\\|ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(?P<lone>ud[89a-f][0-9a-f]{2}))",
    re.IGNORECASE,
)


def mended_json(source: str) -> str:
    """With the replacement character for each escape that stands for half a character."""
    return _ESCAPE.sub(lambda escape: "\\ufffd" if escape["lone"] else escape[0], source)


def encodable(text: str) -> str:
    """They are spelt out, so two names that differ stay different."""
    return _SURROGATE.sub(lambda half: code_point(half[0]), text)


def json_bytes(value: object, dump: Callable[[Any], bytes] = to_json) -> bytes:
    """What `dump` gives, or if a surrogate stops it, the JSON of the `encodable` value."""
    try:
        return dump(value)
    except ValueError:
        return to_json(encodable_values(value))


def encodable_values(value: object) -> object:
    """A copy in plain lists and dicts, with all its text `encodable`."""
    if isinstance(value, str | PurePath):
        return encodable(str(value))
    if is_dataclass(value):
        value = {each.name: getattr(value, each.name) for each in fields(value)}
    if isinstance(value, Mapping | BaseModel):
        return {encodable_values(key): encodable_values(each) for key, each in dict(value).items()}
    if isinstance(value, list | tuple | set | frozenset):
        return list(map(encodable_values, value))
    return value
