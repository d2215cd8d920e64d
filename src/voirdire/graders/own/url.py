"""A grader behind HTTP."""

import os
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack
from string import Template

from voirdire.core.errors import InputError
from voirdire.graders.base import Question
from voirdire.graders.own.description import OwnGrader
from voirdire.graders.own.target import GraderFailed, GraderTarget, public_name
from voirdire.models.remote.connection import Connection
from voirdire.models.remote.dialects.base import bearer
from voirdire.models.remote.endpoint import Endpoint, parse_url
from voirdire.models.remote.faults import Fault, read_text
from voirdire.models.remote.transport import Transport

KEY_VARIABLE = "VOIRDIRE_GRADER_KEY"


def url_target(
    own: OwnGrader, resources: AsyncExitStack, note: Callable[[str], None] | None
) -> GraderTarget:
    url = parse_url(str(own.target), "The grader")
    headers, secrets = _headers(own.headers)
    endpoint = Endpoint(url, headers, *secrets)
    transport = Transport(
        endpoint,
        Connection(timeout=own.timeout, on_retry=note),
        concurrency=own.concurrency,
        key_fix=f"Check its headers, or put a bearer token in {KEY_VARIABLE}.",
        decode=read_text,
    )
    resources.push_async_callback(transport.aclose)

    async def call(question: Question) -> str:
        try:
            return await transport.post(question, endpoint.safe_answer)
        except Fault as fault:
            raise GraderFailed(f"failed: {fault.message}") from None

    return GraderTarget(public_name(endpoint.shown, str(url)), call, times_itself=True)


def _headers(given: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
    """The headers to send, and what in them is secret."""
    key = "" if given else os.environ.get(KEY_VARIABLE, "").strip()
    headers, secrets = bearer(key), [key]
    for name, template in zip(given, map(Template, given.values()), strict=True):
        values = {each: os.environ.get(each, "").strip() for each in template.get_identifiers()}
        if unset := [each for each, value in values.items() if not value]:
            raise InputError(f"The header {name} needs {unset[0]}, which is not set.")
        headers[name] = template.safe_substitute(values)
        secrets += values.values() or [headers[name].rpartition(" ")[2]]
    for name, value in headers.items():
        if not ((name + value).isascii() and (name + value).isprintable()):
            raise InputError(f"The header {name!r} holds a character that no header has.")
    return headers, secrets
