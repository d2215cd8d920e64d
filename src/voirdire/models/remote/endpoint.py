"""Where requests go, and the secrets that must go nowhere else."""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from ipaddress import ip_address
from urllib.parse import quote
from urllib.request import getproxies, proxy_bypass

from yarl import URL

from voirdire.core.errors import InputError

_PUBLIC_QUERY_KEYS = {"api-version"}
_LONGEST_MESSAGE = 400
_SHORTEST_IN_MESSAGE = 4
_SHORTEST_IN_ANSWER = 8  # hiding a stand-in key such as "none" would corrupt answers


def parse_url(text: str, source: str) -> URL:
    """`source` names the option or variable, since the text itself may hold a password."""
    try:
        url = URL(text.strip())
        if url.scheme in ("http", "https") and url.host and url.port and " " not in url.host:
            return url
    except ValueError:
        pass
    raise InputError(
        f"{source} is not a usable URL.", fix="Write it like http://localhost:8000/v1."
    )


def is_loopback(url: URL) -> bool:
    try:
        return ip_address(url.host or "").is_loopback
    except ValueError:
        return url.host == "localhost"


class Secrets:
    def __init__(self, secrets: Iterable[str]) -> None:
        spellings = {spelling for secret in secrets for spelling in _spellings(secret)}
        self._secrets = sorted(spellings, key=len, reverse=True)

    def safe_answer(self, text: str) -> str:
        return self._hide(text, _SHORTEST_IN_ANSWER)

    def safe_message(self, text: str) -> str:
        """A server's words as one short line that is safe to store and to print."""
        line = " ".join(self._hide(text, _SHORTEST_IN_MESSAGE).split())[:_LONGEST_MESSAGE]
        return "".join(filter(str.isprintable, line))

    def _hide(self, text: str, shortest: int) -> str:
        for secret in self._secrets:
            if len(secret) >= shortest:
                text = text.replace(secret, "[hidden]")
        return text


class Endpoint(Secrets):
    def __init__(self, url: URL, headers: Mapping[str, str] | None = None, *keys: str) -> None:
        self.url = url.with_user(None)
        self.proxy = _proxy_for(url)
        self.headers = {"Content-Type": "application/json"}
        if url.user or url.password:
            self.headers["Authorization"] = f"Basic {_basic_token(url)}"
        self.headers.update(headers or {})
        public = {name: url.query[name] for name in _PUBLIC_QUERY_KEYS if name in url.query}
        self.shown = str(self.url.with_query(public))
        super().__init__(
            [*keys, *_secrets_in(url), *(_secrets_in(self.proxy) if self.proxy else ())]
        )


def _proxy_for(url: URL) -> URL | None:
    # Looked up once: aiohttp's `trust_env` does it in a thread for every request, and reads .netrc.
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or is_loopback(url) or proxy_bypass(f"{url.host}:{url.port}"):
        return None
    return parse_url(proxy if "://" in proxy else f"http://{proxy}", "The proxy variable")


def _basic_token(url: URL) -> str:
    return b64encode(f"{url.user or ''}:{url.password or ''}".encode()).decode()


def _secrets_in(url: URL) -> Iterator[str]:
    if url.user or url.password:
        yield from (url.user or "", url.password or "", _basic_token(url))
    yield from (
        value or name for name, value in url.query.items() if name not in _PUBLIC_QUERY_KEYS
    )
    if url.query.keys() - _PUBLIC_QUERY_KEYS:
        yield url.raw_query_string


def _spellings(secret: str) -> set[str]:
    return {secret, quote(secret, safe=""), json.dumps(secret)[1:-1], secret.replace("/", "\\/")}
