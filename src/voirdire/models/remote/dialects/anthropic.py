"""Anthropic's own API. Its OpenAI-compatible layer ignores schemas and never caches."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from voirdire.core.grade import Outcome
from voirdire.models.base import Reply, Request
from voirdire.models.remote.dialects.base import Completion, Dialect
from voirdire.models.remote.settings import RequestSettings

_OUTCOMES = {
    "max_tokens": Outcome.CUT_OFF,
    "refusal": Outcome.REFUSED,
    "model_context_window_exceeded": Outcome.TOO_LONG,
    "schema_enforcement_failed": Outcome.UNREADABLE,  # however well the text reads
}


class _Block(BaseModel):
    type: str
    text: str = ""


class _Usage(BaseModel):
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None


class _Response(BaseModel):
    content: list[_Block]
    stop_reason: str
    usage: _Usage = _Usage()


class AnthropicMessages(Dialect):
    path = "v1/messages"

    def headers(self, key: str) -> Mapping[str, str]:
        return {"x-api-key": key, "anthropic-version": "2023-06-01"}

    def body(self, model: str, request: Request, settings: RequestSettings) -> dict[str, Any]:
        body: dict[str, Any] = {
            "model": model,
            "messages": [{"role": "user", "content": request.user}],
            "max_tokens": request.max_tokens + settings.thinking_room,
            **settings.sampling,
        }
        if request.system:
            body["system"] = [
                {"type": "text", "text": request.system, "cache_control": {"type": "ephemeral"}}
            ]
        if schema := settings.schema_to_send(request.schema):
            body["output_config"] = {"format": {"type": "json_schema", "schema": schema}}
        return body

    def read(self, document: Any) -> Completion:
        response = _Response.model_validate(document)
        usage = response.usage
        cached = usage.cache_read_input_tokens or 0
        reply = Reply(
            _OUTCOMES.get(response.stop_reason, Outcome.ANSWERED),
            "".join(block.text for block in response.content),
            response.stop_reason,
            input_tokens=usage.input_tokens + cached + (usage.cache_creation_input_tokens or 0),
            output_tokens=usage.output_tokens,
            cached_tokens=cached,
        )
        return Completion(reply, thought=any("thinking" in b.type for b in response.content))
