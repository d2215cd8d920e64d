"""Which server a model's name leads to, and which key may go there."""

import os
from dataclasses import dataclass

from yarl import URL

from voirdire.core.errors import InputError
from voirdire.models.remote.endpoint import Endpoint, is_loopback, parse_url
from voirdire.models.remote.services import Service

OWN_KEY_VARIABLE = "VOIRDIRE_API_KEY"


@dataclass(frozen=True, slots=True)
class Address:
    endpoint: Endpoint
    self_hosted: bool
    key_fix: str


def locate(service: Service, base_url: str | None) -> Address:
    home = _home(service)
    url = parse_url(base_url, "--base-url") if base_url else home
    if url is None:
        raise InputError(
            "This provider has no fixed address.",
            fix=f"Set {service.url_variable}, or give --base-url.",
        )
    official = url.scheme == "https" and url.host == URL(service.url or "").host
    self_hosted = service.self_hosted_concurrency is not None and not official

    variables = [OWN_KEY_VARIABLE] if base_url else []
    at_home = home is not None and url.origin() == home.origin()
    # `openai/NAME --base-url URL` names a protocol, and is no reason to hand URL an OpenAI key.
    if at_home or (not self_hosted and (url.scheme == "https" or is_loopback(url))):
        variables += service.key_variables
    variable = next((name for name in variables if os.environ.get(name, "").strip()), None)
    key = os.environ[variable].strip() if variable else ""
    if not key and not self_hosted:
        raise InputError("The model needs a key.", fix=f"Set {' or '.join(variables)}.")
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{variable} holds a character that no key has.", fix="Copy it again.")

    key_fix = f"Check {variable}." if variable else f"Put the server's key in {variables[0]}."
    endpoint = Endpoint(_api_url(url, service), service.dialect.headers(key), key)
    return Address(endpoint, self_hosted, key_fix)


def _home(service: Service) -> URL | None:
    """The address that the provider's key belongs to."""
    default = URL(service.url) if service.url else None
    text = os.environ.get(service.url_variable)
    if not text:
        return default
    if "://" in text or default is None or default.explicit_port is None:
        return parse_url(text, service.url_variable)
    url = parse_url(f"http://{text}", service.url_variable)  # as in OLLAMA_HOST=gpu-box
    return url.with_port(url.explicit_port or default.port)


def _api_url(base: URL, service: Service) -> URL:
    # People paste the host alone, the base that OpenAI's clients take, or the whole address.
    path = service.dialect.path
    root = base.path.rstrip("/").removesuffix(f"/{path}")
    if not service.root_path:
        root = root.removesuffix("/v1")
    return base.with_path(f"{root or service.root_path}/{path}", keep_query=True)
