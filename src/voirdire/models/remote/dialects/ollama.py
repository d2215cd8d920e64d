"""Ollama's own API. Its OpenAI-compatible one cannot be stopped from shortening a prompt."""

from typing import Any

from pydantic import BaseModel

from voirdire.core.grade import Outcome
from voirdire.models.base import Reply, Request
from voirdire.models.remote.dialects.base import Completion, Dialect, messages
from voirdire.models.remote.faults import Fault, FaultCause
from voirdire.models.remote.settings import RequestSettings

# Few sizes, because each change of window reloads the model.
_WINDOWS = (8192, 32_768, 131_072)
_BYTES_PER_TOKEN = 2


class _Message(BaseModel):
    content: str = ""
    thinking: str = ""


class _Response(BaseModel):
    message: _Message
    done: bool = True
    done_reason: str = ""
    prompt_eval_count: int = 0
    eval_count: int = 0


class OllamaChat(Dialect):
    path = "api/chat"

    def body(self, model: str, request: Request, settings: RequestSettings) -> dict[str, Any]:
        room = request.max_tokens + settings.thinking_room
        prompt = (request.system + request.user).encode(errors="replace")
        needed = len(prompt) // _BYTES_PER_TOKEN + room
        window = next((size for size in _WINDOWS if size >= needed), _WINDOWS[-1])
        body: dict[str, Any] = {
            "model": model,
            "messages": messages(request, settings),
            "stream": False,
            "truncate": False,
            "shift": False,
            "options": {"num_predict": room, "num_ctx": window, **settings.sampling},
        }
        if request.schema and settings.structure != "none":
            body["format"] = settings.schema_to_send(request.schema) or "json"
        return body

    def read(self, document: Any) -> Completion:
        response = _Response.model_validate(document)
        if not response.done:
            raise Fault(FaultCause.BROKEN, "the server stopped part of the way through")
        reply = Reply(
            Outcome.CUT_OFF if response.done_reason == "length" else Outcome.ANSWERED,
            response.message.content,
            response.done_reason,
            input_tokens=response.prompt_eval_count,
            output_tokens=response.eval_count,
        )
        return Completion(reply, thought=bool(response.message.thinking))
