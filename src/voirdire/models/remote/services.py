"""The services that are reached over HTTP. To add one, add a row."""

from dataclasses import dataclass

from voirdire.models.remote.dialects.anthropic import AnthropicMessages
from voirdire.models.remote.dialects.base import Dialect
from voirdire.models.remote.dialects.ollama import OllamaChat
from voirdire.models.remote.dialects.openai import OpenAiChat


@dataclass(frozen=True, slots=True)
class Service:
    dialect: Dialect
    url: str | None
    url_variable: str
    key_variables: tuple[str, ...]
    root_path: str = ""
    """Where the API lies on a server that is given by its host alone."""
    cap_name: str = "max_tokens"
    """What the hosted service calls the limit on output."""
    self_hosted_concurrency: int | None = None
    """Set if the prefix also names servers that people run themselves."""


_PRIVATE_AND_WHOLE = {
    "provider": {"data_collection": "deny", "require_parameters": True, "allow_fallbacks": False},
    "plugins": [{"id": "context-compression", "enabled": False}],
}

SERVICES = {
    "openai": Service(
        OpenAiChat(),
        "https://api.openai.com/v1",
        "OPENAI_BASE_URL",
        ("OPENAI_API_KEY",),
        root_path="/v1",
        cap_name="max_completion_tokens",
        self_hosted_concurrency=64,
    ),
    "anthropic": Service(
        AnthropicMessages(),
        "https://api.anthropic.com",
        "ANTHROPIC_BASE_URL",
        ("ANTHROPIC_API_KEY",),
    ),
    "google": Service(
        OpenAiChat(),
        "https://generativelanguage.googleapis.com/v1beta/openai",
        "GEMINI_BASE_URL",
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        root_path="/v1beta/openai",
    ),
    "azure": Service(
        OpenAiChat(key_header="api-key"),
        None,
        "AZURE_OPENAI_ENDPOINT",
        ("AZURE_OPENAI_API_KEY",),
        root_path="/openai/v1",
        cap_name="max_completion_tokens",
    ),
    "openrouter": Service(
        OpenAiChat(extra_body=_PRIVATE_AND_WHOLE),
        "https://openrouter.ai/api/v1",
        "OPENROUTER_BASE_URL",
        ("OPENROUTER_API_KEY",),
        root_path="/api/v1",
    ),
    "ollama": Service(
        OllamaChat(),
        "http://localhost:11434",
        "OLLAMA_HOST",
        ("OLLAMA_API_KEY",),
        self_hosted_concurrency=4,
    ),
}
