"""The page's routes and templates, served on the loopback address."""

import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import cache
from typing import TYPE_CHECKING

import uvicorn
from jinja2 import ChoiceLoader, Environment, PackageLoader
from pydantic import BaseModel, StrictFloat, ValidationError
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Number, String, is_token_subtype
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from voirdire.commands.review.guard import guarded
from voirdire.commands.review.queue import Conflict, Item, QueueRow
from voirdire.core.errors import InputError, VoirdireError
from voirdire.core.visible import visible
from voirdire.languages import LANGUAGES
from voirdire.render.page import environment as reports_environment

if TYPE_CHECKING:
    from voirdire.commands.review.review import Review

_LOOPBACK = "127.0.0.1"
_STYLES = {Comment.Preproc: "keyword", Comment: "comment", Keyword: "keyword"}
_STYLES |= {String: "string", Number: "number"}
_MOST_HIGHLIGHTED = 20_000  # characters: more would keep the teacher waiting


class _Change(BaseModel, extra="forbid"):
    id: str
    seen: str
    undo: bool = False
    value: StrictFloat | str | None = None
    note: str | None = None
    comment: str | None = None


@contextmanager
def serving(review: Review, port: int) -> Iterator[str]:
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except (OSError, OverflowError) as error:
        raise InputError(f"Cannot listen on port {port}: {error}.") from error
    with listener:
        # Connections inherit this. Without it, each reply waits 40 ms for an acknowledgement.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port, token = listener.getsockname()[1], secrets.token_urlsafe(32)
        app = guarded(_application(review), port, token)
        # An access log would hold the token.
        config = uvicorn.Config(app, log_config=None, access_log=False, lifespan="off", ws="none")
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://{_LOOPBACK}:{port}/?token={token}"
        finally:
            server.should_exit = True
            thread.join()


def _application(review: Review) -> Starlette:
    def shown(item: Item) -> Response:
        html = _render(review.queue.template, item=item, **item.details)
        state = {"version": item.version, "canUndo": item.can_undo}
        return JSONResponse({"row": _listed(item.row), "html": html, **state})

    async def page(_: Request) -> Response:
        return HTMLResponse(_render("review.html", review=review, nonce=secrets.token_urlsafe()))

    async def rows(_: Request) -> Response:
        return JSONResponse(list(map(_listed, review.rows())))

    async def item(request: Request) -> Response:
        return shown(review.item(request.query_params.get("id", "")))

    async def change(request: Request) -> Response:
        try:
            asked = _Change.model_validate_json(await request.body())
        except ValidationError:
            raise InputError("That is not an answer.") from None
        if asked.undo:
            return shown(review.undo(asked.id, seen=asked.seen))
        said = asked.model_dump(exclude={"id", "undo"})
        return shown(review.answer(asked.id, **said))

    async def refuse(_: Request, error: Exception) -> Response:
        return PlainTextResponse(visible(str(error)), 409 if isinstance(error, Conflict) else 400)

    routes = [
        Route("/", page),
        Route("/rows", rows),
        Route("/item", item),
        Route("/change", change, methods=["POST"]),
    ]
    return Starlette(routes=routes, exception_handlers={VoirdireError: refuse})


def _listed(row: QueueRow) -> dict[str, object]:
    return asdict(row) | {"name": visible(row.id), "summary": visible(row.summary)}


def _render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values, highlighted=_highlighted)


def _highlighted(text: str, language: str) -> list[list[tuple[str, str]]]:
    """Each line's pieces, with their styles. They are still text, for the template to escape."""
    known = LANGUAGES.get(language) if len(text) <= _MOST_HIGHLIGHTED else None
    lexer = get_lexer_by_name(known.highlighter if known else "text", stripnl=False)
    lines: list[list[tuple[str, str]]] = [[]]
    for kind, token in lexer.get_tokens(text):
        style = next(
            (style for family, style in _STYLES.items() if is_token_subtype(kind, family)), ""
        )
        first, *others = token.split("\n")
        lines[-1].append((style, first))
        lines += ([(style, piece)] for piece in others)
    return lines[:-1]


@cache
def _environment() -> Environment:
    """Under the same rules as the reports'."""
    loaders = [PackageLoader("voirdire.commands.review"), PackageLoader("voirdire.render")]
    return reports_environment().overlay(loader=ChoiceLoader(loaders))
