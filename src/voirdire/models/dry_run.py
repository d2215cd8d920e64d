"""A dry run: the whole command, with each call counted in place of being made."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from voirdire.core.grade import Outcome
from voirdire.models.base import Reply, Request
from voirdire.models.spending_cap import ModelCosts

_CHARACTERS_PER_TOKEN = 3.5


@dataclass(frozen=True, slots=True)
class Forecast:
    model: str
    calls: int
    input_tokens: int
    output_tokens: int
    dollars: float | None
    """None if the price is not known."""


class DryRunEnded(Exception):
    """Ends a dry run before its made-up answers can be taken for results."""

    def __init__(self, forecasts: list[Forecast]) -> None:
        self.forecasts = forecasts


class DryRunModel:
    """Stands in for a model that cannot be opened yet, for want of a key."""

    concurrency = 16
    meter: ModelCosts | None = None

    def __init__(self, name: str) -> None:
        self.name = self.identity = name

    async def ask(self, request: Request) -> Reply:
        return imagined_reply(request)

    async def aclose(self) -> None:
        pass


def imagined_reply(request: Request) -> Reply:
    """Valid, and about as long as a real one."""
    text = (
        json.dumps(_example(request.schema))
        if request.schema
        else "word " * (request.max_tokens // 4)
    )
    return Reply(Outcome.ANSWERED, text, "", _tokens(request.system + request.user), _tokens(text))


def _tokens(text: str) -> int:
    return math.ceil(len(text) / _CHARACTERS_PER_TOKEN)


def _example(schema: Mapping[str, Any]) -> object:
    if "enum" in schema:
        return schema["enum"][0]
    match schema.get("type"):
        case "object":
            return {name: _example(each) for name, each in schema["properties"].items()}
        case "array":
            return [_example(schema["items"])] * schema.get("minItems", 1)
        case "string":
            return "word " * (schema.get("maxLength", 200) // 8)
        case "boolean":
            return False
    return schema.get("minimum", 0)
