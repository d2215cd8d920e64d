import pytest
from aiohttp import web

from tests.support.server import ScriptedServer
from voirdire.core.errors import InputError
from voirdire.models.registry import Connection, open_model


def test_an_openai_key_goes_only_to_its_own_server(ask, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-a-secret-key")
    with ScriptedServer(lambda _: "ok") as server:
        ask(server.url)
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        ask(None)
    assert [sent.get("authorization") for sent in server.headers] == [
        None,
        "Bearer sk-a-secret-key",
    ]


def test_redirects_are_not_followed(ask):
    with ScriptedServer(lambda _: "ok") as other:
        moved = web.Response(status=307, headers={"Location": other.url})
        with ScriptedServer(lambda _: moved) as server, pytest.raises(InputError, match="307"):
            ask(server.url)
    assert not other.requests


@pytest.mark.usefixtures("no_backoff")
@pytest.mark.parametrize("status", [200, 400, 500])
def test_echoed_secrets_are_hidden(ask, caplog, status):
    def echo(_):
        text = f"{server.paths[-1]} {server.headers[-1]['authorization']} secret-password"
        return text if status == 200 else web.Response(status=status, text=text)

    news = []
    with ScriptedServer(echo) as server:
        url = server.url.replace("//", "//me:secret-password@") + "?key=secret-query"
        replies = ask(url, on_retry=news.append)
    identity = open_model("openai/m", Connection(url)).identity
    seen = repr([replies, news, identity, Connection(url), [vars(r) for r in caplog.records]])
    assert server.paths[0].endswith("?key=secret-query")
    assert "[hidden]" in seen
    assert "secret-" not in seen
    assert server.headers[0]["authorization"] not in seen


def test_the_proxy_variable_is_honoured(ask, monkeypatch):
    with ScriptedServer(lambda _: "ok") as proxy:
        monkeypatch.setenv("http_proxy", proxy.origin)
        [reply] = ask("http://grader.invalid/v1")
    assert (reply.text, proxy.headers[0]["host"]) == ("ok", "grader.invalid")
