"""The parameters that a server may reject, and what to offer it in their place."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from voirdire.models.remote.faults import NO_ROUTE

Structure = Literal["schema", "unbounded_schema", "json", "none"]

_WEAKER: dict[Structure, Structure] = {
    "schema": "unbounded_schema",
    "unbounded_schema": "json",
    "json": "none",
}
_OTHER_CAP = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
_MORE_ROOM = {0: 4096, 4096: 25_000}
_BOUNDS = {"minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"}
_ABOUT_STRUCTURE = re.compile(
    r"(?<!in)format|schema|grammar|json.(object|mode)|output_config|structured"
)
_ABOUT_SYSTEM = re.compile(r"system.{0,3}(role|message|prompt)|'system'|developer instruction")


@dataclass(frozen=True)
class RequestSettings:
    temperature: int | None = 0
    structure: Structure = "schema"
    cap_name: str = "max_tokens"
    thinking_room: int = 0
    system_role: bool = True

    def concessions(self, complaint: str) -> Iterator[RequestSettings]:
        """Settings that might meet the server's complaint."""
        complaint = complaint.lower()
        unspecific = NO_ROUTE.search(complaint)
        if self.cap_name in complaint:
            yield replace(self, cap_name=_OTHER_CAP[self.cap_name])
        if self.structure in _WEAKER and (unspecific or _ABOUT_STRUCTURE.search(complaint)):
            yield replace(self, structure=_WEAKER[self.structure])
        if unspecific or "temperature" in complaint:
            yield replace(self, temperature=None)
        if _ABOUT_SYSTEM.search(complaint):
            yield replace(self, system_role=False)

    def with_more_room(self) -> Iterator[RequestSettings]:
        if self.thinking_room in _MORE_ROOM:
            yield replace(self, thinking_room=_MORE_ROOM[self.thinking_room])

    @property
    def sampling(self) -> dict[str, int]:
        return {} if self.temperature is None else {"temperature": self.temperature}

    def schema_to_send(self, schema: Mapping[str, Any] | None) -> dict[str, Any] | None:
        if schema is None or self.structure in ("json", "none"):
            return None
        return _closed(schema, without=set() if self.structure == "schema" else _BOUNDS)


def _closed(schema: Mapping[str, Any], without: set[str]) -> dict[str, Any]:
    """The schema as strict modes want it: every key required, and no others allowed."""
    result = {word: value for word, value in schema.items() if word not in without}
    if "items" in schema:
        result["items"] = _closed(schema["items"], without)
    if "properties" in schema:
        members = {name: _closed(member, without) for name, member in schema["properties"].items()}
        result.update(properties=members, required=list(members), additionalProperties=False)
    return result
