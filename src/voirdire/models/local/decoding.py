"""Greedy decoding, free or held to a JSON schema.

A decoder is a generator: it yields the tokens that the model must read next, is sent the logits
that follow them, and returns the reply. It never calls the model, so many can share one pass.
"""

import json
from collections.abc import Generator, Mapping
from typing import Any

from torch import Tensor

from voirdire.models.local.prefix import shared_length
from voirdire.models.local.vocabulary import TokenVocabulary

type Decoding[T] = Generator[list[int], Tensor, T]
Schema = Mapping[str, Any]

_LARGEST_INTEGER = 2**53


class UnsupportedSchema(Exception):
    """The schema asks for a kind of value that the decoder cannot write."""


def decode(vocabulary: TokenVocabulary, schema: Schema | None) -> Decoding[str]:
    return _free_text(vocabulary) if schema is None else _JsonWriter(vocabulary).document(schema)


def _free_text(vocabulary: TokenVocabulary) -> Decoding[str]:
    tokens: list[int] = []
    while (token := int((yield tokens[-1:]).argmax())) not in vocabulary.stops:
        tokens.append(token)
    return vocabulary.decode(tokens)


class _JsonWriter:
    """Writes whatever the schema dictates, and consults the model only where there is a choice."""

    def __init__(self, vocabulary: TokenVocabulary) -> None:
        self._vocabulary = vocabulary
        self._text = ""
        self._unread: list[int] = []
        self._spelt = 0
        """How much of the text has been turned into tokens."""
        self._logits: Tensor | None = None

    def document(self, schema: Schema) -> Decoding[str]:
        yield from self._value(schema, lead="")
        return self._text

    def _value(self, schema: Schema, lead: str) -> Decoding[None]:
        """`lead` is the space before the value, which many tokenisers join to what follows."""
        match schema:
            case {"enum": values}:
                yield from self._one_of([lead + json.dumps(value) for value in values])
            case {"type": "boolean"}:
                yield from self._one_of([lead + "true", lead + "false"])
            case {"type": "integer"}:
                low = schema.get("minimum", -_LARGEST_INTEGER)
                yield from self._integer(low, schema.get("maximum", _LARGEST_INTEGER), lead)
            case {"type": "string"}:
                yield from self._string(schema.get("maxLength", _LARGEST_INTEGER), lead)
            case {"type": "array"}:
                yield from self._array(schema, lead)
            case {"type": "object"}:
                yield from self._object(schema.get("properties", {}), lead)
            case _:
                raise UnsupportedSchema(f"An in-process model cannot follow {dict(schema)}.")

    def _object(self, properties: Mapping[str, Schema], lead: str) -> Decoding[None]:
        self._text += lead + "{"
        for index, (key, schema) in enumerate(properties.items()):
            self._text += f"{', ' if index else ''}{json.dumps(key)}:"
            yield from self._value(schema, lead=" ")
        self._text += "}"

    def _array(self, schema: Schema, lead: str) -> Decoding[None]:
        self._text += lead + "["
        for index in range(schema.get("maxItems", _LARGEST_INTEGER)):
            if index >= schema.get("minItems", 0):
                ends = self._vocabulary.array_ends
                others = self._vocabulary.commas if index else range(len(self._vocabulary.pieces))
                if (yield from self._best([*ends, *others])) in ends:
                    break
            self._text += "," if index else ""
            yield from self._value(schema["items"], lead=" " if index else "")
        self._text += "]"

    def _string(self, room: int, lead: str) -> Decoding[None]:
        vocabulary = self._vocabulary
        self._text += lead + '"'
        allowed = vocabulary.string_parts + vocabulary.string_ends
        while room:
            token = yield from self._best(allowed)
            content, quote, _ = vocabulary.pieces[token].partition('"')
            if quote or len(content) > room:
                self._text += content[:room]
                break
            self._accept(token)
            room -= len(content)
        self._text += '"'

    def _integer(self, low: int, high: int, lead: str) -> Decoding[None]:
        pieces = self._vocabulary.pieces
        written = ""
        while allowed := [
            token
            for token in self._vocabulary.numerals
            if (text := written + pieces[token]).startswith(lead)
            and _can_become(text.removeprefix(lead), low, high)
        ]:
            complete = written[-1:].isdigit() and low <= int(written) <= high
            if not (piece := (yield from self._extend(allowed, may_end=complete))):
                break
            written += piece

    def _one_of(self, options: list[str]) -> Decoding[None]:
        while len(options) > 1:
            piece = options[0][: shared_length(*options)].rstrip()
            self._text += piece
            if not piece:
                allowed = {token for rest in options for token in self._vocabulary.starting(rest)}
                piece = yield from self._extend(sorted(allowed), may_end="" in options)
            if not piece:
                return
            options = [rest.removeprefix(piece) for rest in options if rest.startswith(piece)]
        self._text += options[0]

    def _extend(self, allowed: list[int], *, may_end: bool) -> Decoding[str]:
        """Write the best token and return its text, or nothing if the model would rather end."""
        token = yield from self._best(allowed + self._vocabulary.value_ends if may_end else allowed)
        if token not in allowed:
            return ""
        self._accept(token)
        return self._vocabulary.pieces[token]

    def _best(self, allowed: list[int]) -> Decoding[int]:
        self._unread += self._vocabulary.spell(self._text[self._spelt :])
        self._spelt = len(self._text)
        if len(allowed) == 1:
            return allowed[0]
        if self._unread or self._logits is None:
            self._logits = yield self._unread
            self._unread = []
        return allowed[int(self._logits[allowed].argmax())]

    def _accept(self, token: int) -> None:
        self._unread.append(token)
        self._text += self._vocabulary.pieces[token]
        self._spelt = len(self._text)


def _can_become(start: str, low: int, high: int) -> bool:
    """Whether some integer from `low` to `high` is written starting with `start`."""
    if start.startswith("-"):
        return low < 0 and _can_become(start[1:], max(1, -high), -low)
    if not start.isdigit():
        return not start
    if start.startswith("0"):
        return start == "0" and low <= 0 <= high
    scales = (10**digits for digits in range(len(str(high))))
    return any(int(start) * scale <= high and low < (int(start) + 1) * scale for scale in scales)
