"""What a server's complaint means. The status alone does not say, so the body is read too."""

import json
import math
import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any


class Cause(Enum):
    UNREACHABLE = auto()
    HUNG = auto()
    BROKEN = auto()
    RATE_LIMITED = auto()
    QUOTA = auto()
    KEY = auto()
    ADDRESS = auto()
    FILTERED = auto()
    TOO_LONG = auto()
    REJECTED = auto()


class Fault(Exception):
    """One attempt went wrong."""

    def __init__(self, cause: Cause, message: str, retry_after: float | None = None) -> None:
        super().__init__(cause.name)  # stamina logs this, and the message may still hold a key
        self.cause = cause
        self.message = message
        self.retry_after = retry_after
        self.should_retry = self.transient

    @property
    def transient(self) -> bool:
        return self.cause in (Cause.UNREACHABLE, Cause.HUNG, Cause.BROKEN, Cause.RATE_LIMITED)


_QUOTA = re.compile(
    r"insufficient_quota|credit.balance|(spend|usage)_limit|api usage limits|billing_hard_limit"
    r"|perday"
)
_KEY = re.compile(r"api.key.(not.valid|invalid|expired)|(invalid|incorrect|valid).api.key")
_FILTERED = re.compile(
    r"content.?filter|responsibleaipolicy|content.policy|invalid_prompt|moderation|guardrail"
    r"|prohibited_content"
)
_TOO_LONG = re.compile(
    r"context.(length|size|window)|(prompt|input) is too long|maximum model length"
    r"|exceeds the maximum number of tokens"
)
_NO_MODEL = re.compile(r"model_not_found|not a valid model|invalid model|unknown model")
NO_ROUTE = re.compile(r"no endpoints found that (can handle|support)", re.IGNORECASE)


def read_document(status: int, headers: Mapping[str, str], body: bytes, sent: bytes) -> Any:
    """The JSON of a good response. Anything else, an error inside a 200 too, is a `Fault`."""
    try:
        document = json.loads(body)
    except (ValueError, RecursionError):
        if 200 <= status < 300:
            raise Fault(Cause.BROKEN, "the reply is not JSON") from None
        document = body.decode(errors="replace")
    error = _error_in(document)
    if 200 <= status < 300 and not error:
        return document
    fault = diagnose(error or document, status, _retry_after(headers), sent.decode())
    advice = headers.get("x-should-retry")
    if advice == "true" and fault.cause is Cause.REJECTED:
        fault = Fault(Cause.BROKEN, fault.message, fault.retry_after)
    fault.should_retry &= advice != "false"
    raise fault


def read_text(status: int, headers: Mapping[str, str], body: bytes, sent: bytes) -> Any:
    """As `read_document`, for a server whose good responses need not be JSON."""
    if 200 <= status < 300:
        return body.decode(errors="replace")
    return read_document(status, headers, body, sent)


def diagnose(
    error: Any, status: int = 200, retry_after: float | None = None, sent: str = ""
) -> Fault:
    fields = error if isinstance(error, dict) else {}
    if status < 300:
        code = str(fields.get("code"))
        status = int(code) if re.fullmatch(r"[45]\d\d", code) else 500
    words = error if isinstance(error, str) else json.dumps(error)
    labels = f"{fields.get('code')} {fields.get('type')}".lower()
    sent = sent.lower()

    def says(phrases: re.Pattern[str]) -> bool:
        """A phrase that the request holds too may be an echo of the student's text."""
        found = (json.dumps(each[0])[1:-1] for each in phrases.finditer(words.lower()))
        return bool(phrases.search(labels)) or any(each not in sent for each in found)

    cause = _cause(status, says, told_to_wait=retry_after is not None)
    if cause is Cause.BROKEN and "response_format" in words:  # some servers reject with a 500
        cause = Cause.REJECTED
    # OpenRouter keeps the words of the provider behind it under `metadata`.
    parts = [str(fields[name]) for name in ("message", "param", "metadata") if fields.get(name)]
    return Fault(cause, f"HTTP {status}: {' '.join(parts) or words}", retry_after)


def _error_in(document: Any) -> Any:
    if isinstance(document, list) and document:
        document = document[0]
    if not isinstance(document, dict):
        return None
    if document.get("object") == "error":
        return document
    return document.get("error") or _error_in(document.get("choices"))


def _cause(status: int, says: Callable[[re.Pattern[str]], bool], *, told_to_wait: bool) -> Cause:
    if says(_QUOTA) or (status == 402 and not told_to_wait):
        return Cause.QUOTA
    if status in (402, 429):
        return Cause.RATE_LIMITED
    if status == 401 or (status == 400 and says(_KEY)):
        return Cause.KEY
    if says(_FILTERED):
        return Cause.FILTERED
    if status == 413 or says(_TOO_LONG):
        return Cause.TOO_LONG
    if says(NO_ROUTE):
        return Cause.REJECTED
    if status in (403, 407):
        return Cause.KEY
    if status < 400 or status in (404, 405) or says(_NO_MODEL):
        return Cause.ADDRESS
    return Cause.BROKEN if status >= 500 or status in (408, 409) else Cause.REJECTED


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if 0 <= (seconds := float(headers[name]) * unit) < math.inf:
                return seconds
    with suppress(KeyError, ValueError, OverflowError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
