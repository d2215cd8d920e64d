"""Keeping the page from other users of the machine, and from other sites in the browser."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
_REFUSAL = PlainTextResponse("Open the whole address that `voirdire review` printed.", 403)


def guarded(app: ASGIApp, port: int, token: str) -> ASGIApp:
    """The token is in no cookie, since a browser would send that to every port."""

    def allowed(request: Request) -> bool:
        host = request.headers.get("host")
        return (
            host in (f"127.0.0.1:{port}", f"localhost:{port}")
            and request.headers.get("origin") in (None, f"http://{host}")
            and secrets.compare_digest(
                request.query_params.get("token", "").encode(), token.encode()
            )
        )

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (app if allowed(Request(scope)) else _REFUSAL)(scope, receive, send_with_headers)

    return guard
