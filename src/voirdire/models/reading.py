"""The strict reader of replies. It forgives a model's manners, and never guesses at its meaning.

A lenient reader is a hole: a model that quotes a submission can quote an object planted there.
"""

import json
import math
import re
from collections.abc import Mapping
from typing import Any, NoReturn

from voirdire.core.surrogates import mended_json

_THINKING = re.compile(r"\s*<(think|thinking|thought|reasoning)>", re.IGNORECASE)
_IN_PROSE = re.compile(
    r"""
      `[{}]` | '[{}]'  # a brace that is only being talked about
    | (?P<member> (?: \[ | ["']\s*+: ) \s*+ \{ (?= \s*+ ["'] ) )
    | (?P<object> \{ (?= \s*+ (?: ["'] | \w++ \s*+ : (?!:) ) ) )
    | [{}]
    """,
    re.VERBOSE,
)
_IN_OBJECT = re.compile(
    r"""
      (?P<double> " (?: [^"\\]++ | \\. )*+ " )
    | ' (?P<single> (?: [^'\\]++ | \\. )*+ ) '
    | (?P<unclosed> ["'] )
    | (?P<trailing_comma> , (?= \s*+ [}\]] ) )
    | \w++ | .
    """,
    re.VERBOSE | re.DOTALL,
)
_ESCAPE_OR_QUOTE = re.compile(r'\\.|"', re.DOTALL)
_REQUOTED = {"\\'": "'", '"': '\\"'}
_PYTHON_WORDS = {"True": "true", "False": "false", "None": "null"}
_NESTING = {"{": 1, "}": -1}
_TYPES: dict[str, tuple[type, ...]] = {
    "object": (dict,),
    "array": (list,),
    "string": (str,),
    "boolean": (bool,),
    "integer": (int, float),  # half marks are a teacher's habit too
    "number": (int, float),
}


class UnreadableReply(Exception):
    """The reply holds no single, whole object that fits the schema. Ask again."""


def read_object(text: str, schema: Mapping[str, Any]) -> dict[str, Any]:
    """The one object in `text`, holding only the keys that `schema` names."""
    try:
        candidates = [_parse(text)]
    except UnreadableReply:
        candidates = [_parse(source) for source in _find_objects(after_thinking(text))]
    if not candidates:
        raise UnreadableReply("the reply holds no JSON object")
    if any(other != candidates[0] for other in candidates[1:]):
        raise UnreadableReply("the reply holds two objects that differ")
    checked: dict[str, Any] = _check(candidates[0], {**schema, "type": "object"}, "reply")
    return checked


def after_thinking(text: str) -> str:
    """What follows a leading thinking block."""
    opening = _THINKING.match(text)
    if not opening:
        return text
    # The first closing tag: were it a quoted one, the real answer would still be seen.
    _, closed, answer = text.partition(f"</{opening[1]}>")
    if not closed:
        raise UnreadableReply("the reply was cut off while the model was thinking")
    return answer.lstrip()


def _find_objects(text: str) -> list[str]:
    objects = []
    depth = position = 0  # braces in prose, such as a quoted block of code
    while depth >= 0 and (token := _IN_PROSE.search(text, position)):
        position = token.end()
        if token["member"] or (token["object"] and depth):
            raise UnreadableReply("an object stands inside something else")
        if token["object"]:
            source, position = _object_at(text, token.start())
            objects.append(source)
        else:
            depth += _NESTING.get(token[0], 0)
    if depth:
        raise UnreadableReply("the reply is cut off, or its braces do not match")
    return objects


def _object_at(text: str, start: int) -> tuple[str, int]:
    """The object that opens at `start`, respelled as JSON, and where it ends."""
    parts = []
    depth = 0
    for token in _IN_OBJECT.finditer(text, start):
        if token["unclosed"]:
            break
        if token["single"] is not None:
            inside = _ESCAPE_OR_QUOTE.sub(
                lambda old: _REQUOTED.get(old[0], old[0]), token["single"]
            )
            parts.append(f'"{inside}"')
        elif not token["trailing_comma"]:
            parts.append(_PYTHON_WORDS.get(token[0], token[0]))
        depth += _NESTING.get(token[0], 0)
        if depth == 0:
            return "".join(parts), token.end()
    raise UnreadableReply("an object is cut off")


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise UnreadableReply("an object repeats a key")
    return members


def _refuse_constant(name: str) -> NoReturn:
    raise UnreadableReply(f"{name} is not a number")


_DECODER = json.JSONDecoder(
    object_pairs_hook=_unique_keys, parse_constant=_refuse_constant, strict=False
)


def _parse(source: str) -> Any:
    try:
        return _DECODER.decode(mended_json(source))
    except (ValueError, RecursionError) as error:
        raise UnreadableReply(f"an object is not valid JSON: {error}") from None


def _check(value: Any, schema: Mapping[str, Any], path: str) -> Any:
    if "type" in schema and type(value) not in _TYPES[schema["type"]]:
        raise UnreadableReply(f"{path} is not of type {schema['type']}")
    if "enum" in schema and not any(_same(value, choice) for choice in schema["enum"]):
        raise UnreadableReply(f"{path} is not one of {schema['enum']}")
    if isinstance(value, dict) and "properties" in schema:
        return _check_members(value, schema, path)
    if isinstance(value, list):
        if len(value) < schema.get("minItems", 0):
            raise UnreadableReply(f"{path} has too few items")
        return [_check(item, schema.get("items", {}), f"{path}[]") for item in value]
    if type(value) in _TYPES["number"]:
        return _check_number(value, schema, path)
    return value


def _same(value: object, choice: object) -> bool:
    return value == choice and isinstance(value, bool) == isinstance(choice, bool)


def _check_members(value: dict[str, Any], schema: Mapping[str, Any], path: str) -> dict[str, Any]:
    properties = schema["properties"]
    for name in schema.get("required", properties):
        if name not in value:
            raise UnreadableReply(f"{path}.{name} is missing")
    return {
        name: _check(value[name], member, f"{path}.{name}")
        for name, member in properties.items()
        if name in value
    }


def _check_number(value: float, schema: Mapping[str, Any], path: str) -> float:
    in_range = schema.get("minimum", -math.inf) <= value <= schema.get("maximum", math.inf)
    if not in_range or abs(value) == math.inf:
        raise UnreadableReply(f"{path} is out of range")
    return int(value) if schema.get("type") == "integer" and value == int(value) else value
