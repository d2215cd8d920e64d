"""OpenAI's chat completions, which most other servers speak too."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import AliasChoices, BaseModel, Field

from voirdire.core.grade import Outcome
from voirdire.models.base import Reply, Request
from voirdire.models.remote.dialects.base import Completion, Dialect, bearer, messages
from voirdire.models.remote.faults import Fault, FaultCause
from voirdire.models.remote.settings import RequestSettings

_OUTCOMES = {
    "length": Outcome.CUT_OFF,
    "model_length": Outcome.CUT_OFF,
    "content_filter": Outcome.FILTERED,
    "safety": Outcome.FILTERED,
    "prohibited_content": Outcome.FILTERED,
    "recitation": Outcome.FILTERED,
}


class _Part(BaseModel):
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning: Any = Field(
        default=None, validation_alias=AliasChoices("reasoning_content", "reasoning")
    )

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(part.text for part in self.content)
        return self.content or ""


class _Choice(BaseModel):
    message: _Message | None = None
    finish_reason: str | None = None


class _Details(BaseModel):
    cached_tokens: int | None = None
    reasoning_tokens: int | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None
    prompt_tokens_details: _Details | None = None
    completion_tokens_details: _Details | None = None


class _Response(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


@dataclass(frozen=True)
class OpenAiChat(Dialect):
    extra_body: Mapping[str, Any] = field(default_factory=dict)
    key_header: str | None = None
    path = "chat/completions"

    def headers(self, key: str) -> Mapping[str, str]:
        return {self.key_header: key} if self.key_header and key else bearer(key)

    def body(self, model: str, request: Request, settings: RequestSettings) -> dict[str, Any]:
        body = {
            "model": model,
            "messages": messages(request, settings),
            settings.cap_name: request.max_tokens + settings.thinking_room,
            **settings.sampling,
            **self.extra_body,
        }
        if schema := settings.schema_to_send(request.schema):
            body["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": schema},
            }
        elif request.schema and settings.structure == "json":
            body["response_format"] = {"type": "json_object"}
        return body

    def read(self, document: Any) -> Completion:
        response = _Response.model_validate(document)
        choice, usage = response.choices[0], response.usage or _Usage()
        finish = (choice.finish_reason or "").lower().partition(":")[0]
        outcome = _OUTCOMES.get(finish, Outcome.ANSWERED)
        no_message = choice.message is None and outcome is Outcome.ANSWERED
        if finish in ("error", "abort") or no_message:
            raise Fault(FaultCause.BROKEN, "the server failed part of the way through")
        message = choice.message or _Message()
        read, written = usage.prompt_tokens or 0, usage.completion_tokens or 0
        # Gemini counts its reasoning only in the total.
        unlisted = max(0, (usage.total_tokens or 0) - read - written)
        reasoned = (usage.completion_tokens_details or _Details()).reasoning_tokens
        reply = Reply(
            Outcome.REFUSED if message.refusal else outcome,
            message.text,
            message.refusal or finish,
            input_tokens=read,
            output_tokens=written + unlisted,
            cached_tokens=(usage.prompt_tokens_details or _Details()).cached_tokens or 0,
        )
        return Completion(reply, thought=bool(message.reasoning or reasoned or unlisted))
